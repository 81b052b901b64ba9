import { defineConfig } from "vite";

export default defineConfig({ base: "./", publicDir: "../../scenes", build: { assetsInlineLimit: 0 } });
