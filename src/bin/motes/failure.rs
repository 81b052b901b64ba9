//! Why a command ended early, and the exit status that says so.

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    /// A check failed.
    pub fn check(message: impl Into<String>) -> Self {
        Self { status: 1, message: message.into() }
    }

    /// Bad input or usage.
    pub fn input(problem: impl AsRef<str>, cure: impl AsRef<str>) -> Self {
        Self { status: 2, message: format!("{}\nhelp: {}", problem.as_ref(), cure.as_ref()) }
    }

    /// The GPU or the system failed.
    pub fn system(problem: impl AsRef<str>, cure: impl AsRef<str>) -> Self {
        Self { status: 3, ..Self::input(problem, cure) }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl From<motes::Error> for Failure {
    fn from(error: motes::Error) -> Self {
        let problem = error.to_string();
        match error {
            motes::Error::Input(_) => Self { status: 2, message: problem },
            motes::Error::TooLarge { .. } => Self::input(
                problem,
                "lower --particles; if there is more memory than that, say so with --memory",
            ),
            motes::Error::OutOfMemory => Self::system(problem, "lower --particles or --size"),
            _ => Self::system(
                problem,
                "update the driver, or try another adapter: `motes adapters` lists them",
            ),
        }
    }
}
