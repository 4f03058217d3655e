//! The `hashlife` program.

fn main() -> std::process::ExitCode {
    hashlife::program::main(std::env::args_os().collect()).into()
}
