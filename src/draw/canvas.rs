//! Drawing without a window.

use glam::Vec2;

use super::film::{Film, LINEAR};
use super::pending::Spares;
use super::{LinearPicture, Pending, Picture, SceneView, Shot};
use crate::error::{InputError, Result};
use crate::gpu::{self, wait};
use crate::simulation::Simulation;
use crate::time::Time;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A texture on which a simulation is drawn with its scene's camera, background and HDR.
pub struct Canvas {
    view: SceneView,
    film: Film,
    linear_film: Option<Film>,
    spares: Spares,
    size: [u32; 2],
}

impl Canvas {
    /// A canvas of `size` pixels.
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self> {
        let [width, height] = size;
        let most = device.limits().max_texture_dimension_2d;
        if !size.iter().all(|side| (1..=most).contains(side)) {
            let problem = format!("a picture cannot be {width}x{height} on this device");
            return Err(
                InputError::new(problem, format!("use sides from 1 to {most} pixels")).into()
            );
        }
        let mut view = SceneView::new(device, FORMAT)?;
        view.compiles_ahead = false;
        let film = Film::new(device, size, FORMAT)?;
        Ok(Self { view, film, linear_film: None, spares: Spares::default(), size })
    }

    /// The view that draws on it, whose renderer and camera can be set.
    pub fn view(&mut self) -> &mut SceneView {
        &mut self.view
    }

    /// Records the drawing of `simulation` as it is now.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
    ) -> Result<()> {
        self.view.prepare(encoder, simulation, self.size)?;
        self.view.render_into(encoder, &self.film.target);
        Ok(())
    }

    /// Draws `simulation` as it is now, and waits for the pixels.
    pub fn picture(&mut self, simulation: &Simulation) -> Result<Picture> {
        wait::block_on(self.read(simulation))
    }

    pub(crate) async fn read(&mut self, simulation: &Simulation) -> Result<Picture> {
        let Simulation { device, queue, .. } = simulation;
        let mut encoder = gpu::encoder(device);
        let drawn = self.draw(&mut encoder, simulation);
        wait::submit(device, queue, encoder).await?;
        drawn?;
        self.fetch(simulation, &self.film, Picture::of_opaque)?.read().await
    }

    /// Like [`read`](Self::read), with the picture moved by `shift` pixels.
    pub(crate) async fn read_shifted(
        &mut self,
        simulation: &Simulation,
        shift: Vec2,
    ) -> Result<Picture> {
        self.view.shift = shift;
        let picture = self.read(simulation).await;
        self.view.shift = Vec2::ZERO;
        picture
    }

    /// Seeks `simulation` to `time`, and takes a picture with transparency, supersampling or motion
    /// blur. Blur leaves the simulation at the shutter's last instant.
    ///
    /// It submits, so all earlier encoders must have been submitted, and it waits only while the
    /// GPU is several samples behind.
    ///
    /// ```no_run
    /// # fn tool(canvas: &mut motes::Canvas, sparks: &mut motes::Simulation) -> motes::Result<()> {
    /// let shot = motes::Shot::default().transparent(true).supersample(4);
    /// let picture = canvas.shoot(sparks, motes::Time::from_seconds(2.0), shot)?.wait()?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn shoot(
        &mut self,
        simulation: &mut Simulation,
        time: Time,
        shot: Shot,
    ) -> Result<Pending<Picture>> {
        self.film.expose(&mut self.view, simulation, time, shot)?;
        let decode = match (shot.is_transparent, shot.is_premultiplied) {
            (true, true) => |size, rgba| Picture { size, rgba },
            (true, false) => Picture::of_premultiplied,
            (false, _) => Picture::of_opaque,
        };
        self.fetch(simulation, &self.film, decode)
    }

    /// Like [`shoot`](Self::shoot), for light that may be brighter than white. A scene without
    /// [`Hdr`](crate::scene::Hdr) is blended in linear light too, with no bloom.
    pub fn shoot_linear(
        &mut self,
        simulation: &mut Simulation,
        time: Time,
        shot: Shot,
    ) -> Result<Pending<LinearPicture>> {
        let kept = self.linear_film.take();
        let mut film = kept.map_or_else(|| Film::new(&simulation.device, self.size, LINEAR), Ok)?;
        film.expose(&mut self.view, simulation, time, shot)?;
        let decode = match shot.is_transparent {
            true => LinearPicture::of_premultiplied,
            false => LinearPicture::of_opaque,
        };
        self.fetch(simulation, &film, decode).inspect(|_| self.linear_film = Some(film))
    }

    fn fetch<T>(
        &self,
        Simulation { device, queue, .. }: &Simulation,
        film: &Film,
        decode: fn([u32; 2], Vec<u8>) -> T,
    ) -> Result<Pending<T>> {
        Pending::new((device, queue), film.target.texture(), &self.spares, decode)
    }
}
