// All that Motes knows of the insides of three.js: the textures of a pass that it has just finished.
import type { Camera, Texture, Vector4, WebGPURenderer } from "three/webgpu";

export interface RenderContext {
  camera: Camera;
  /** None if it draws straight onto the canvas. */
  textures: Texture[] | null;
  depthTexture: Texture | null;
  depth: boolean;
  stencil: boolean;
  viewportValue: Vector4;
  scissor: boolean;
  scissorValue: Vector4;
}

export interface Backend {
  device?: GPUDevice;
  context: GPUCanvasContext;
  textureUtils: { getColorBuffer(): GPUTexture; getDepthBuffer(depth: boolean, stencil: boolean): GPUTexture };
  get(texture: Texture): { texture: GPUTexture; msaaTexture?: GPUTexture };
  finishRender(context: RenderContext): void;
}

export interface Attachments {
  color: GPUTexture;
  resolved?: GPUTexture;
  depth?: GPUTexture;
}

export function backendOf(renderer: WebGPURenderer): Backend {
  return renderer.backend as unknown as Backend;
}

export function attachmentsOf(renderer: WebGPURenderer, context: RenderContext): Attachments {
  const backend = backendOf(renderer);
  if (!context.textures) {
    const { textureUtils } = backend;
    const canvas = backend.context.getCurrentTexture();
    const depth = context.depth ? textureUtils.getDepthBuffer(true, context.stencil) : undefined;
    return renderer.currentSamples > 0 ? { color: textureUtils.getColorBuffer(), resolved: canvas, depth } : { color: canvas, depth };
  }
  const color = backend.get(context.textures[0]);
  const depth = context.depth && context.depthTexture ? backend.get(context.depthTexture) : undefined;
  return {
    color: color.msaaTexture ?? color.texture,
    resolved: color.msaaTexture && color.texture,
    depth: depth?.msaaTexture ?? depth?.texture,
  };
}
