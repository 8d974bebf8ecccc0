fn main() -> std::process::ExitCode {
    waystone::run_command_line()
}
