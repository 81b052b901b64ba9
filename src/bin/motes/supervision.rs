//! A command that the studio runs in the background.
//!
//! It is a process of its own, so that it can be ended at any point, and a lost device or a lack of
//! memory there takes no edit with it.

use std::io;

use clap::Args;

use crate::output::interrupt;
use crate::terminal;

pub const FLAG: &str = "--supervised";

#[derive(Args)]
pub struct SupervisionArgs {
    /// Write progress as lines, and stop as if interrupted when standard input closes
    #[arg(long, hide = true)]
    supervised: bool,
}

impl SupervisionArgs {
    pub fn start(&self) {
        if self.supervised {
            terminal::write_progress_as_lines();
            std::thread::spawn(|| {
                io::copy(&mut io::stdin(), &mut io::sink()).ok();
                interrupt::exit(interrupt::INTERRUPTED)
            });
        }
    }
}
