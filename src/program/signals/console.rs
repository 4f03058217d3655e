//! The events of a Windows console. Only [`listen`] needs Windows, so the rest is tested everywhere.

use super::Signal;

const CTRL_C: u32 = 0;
const CTRL_BREAK: u32 = 1;
const CLOSE: u32 = 2;
const LOGOFF: u32 = 5;
const SHUTDOWN: u32 = 6;

/// Passes an event on as a signal; false if it is none of ours. Windows ends the process as soon
/// as the handler of a closing console returns, so that one must `linger` for the checkpoint.
fn handle(event: u32, receive: impl FnOnce(Signal), linger: impl FnOnce()) -> bool {
    match event {
        CTRL_C | CTRL_BREAK => receive(Signal::Keyboard),
        CLOSE | LOGOFF | SHUTDOWN => {
            receive(Signal::Hangup);
            linger();
        }
        _ => return false,
    }
    true
}

/// Calls `receive` on another thread for every event from now on.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn listen(receive: impl Fn(Signal) + Send + Sync + 'static) -> std::io::Result<()> {
    use std::sync::OnceLock;
    use windows_sys::Win32::System::Console as system;

    const _: () = assert!(
        CTRL_C == system::CTRL_C_EVENT
            && CTRL_BREAK == system::CTRL_BREAK_EVENT
            && CLOSE == system::CTRL_CLOSE_EVENT
            && LOGOFF == system::CTRL_LOGOFF_EVENT
            && SHUTDOWN == system::CTRL_SHUTDOWN_EVENT
    );
    static RECEIVER: OnceLock<Box<dyn Fn(Signal) + Send + Sync>> = OnceLock::new();

    extern "system" fn handler(event: u32) -> i32 {
        let until_the_exit = || std::thread::sleep(std::time::Duration::MAX);
        RECEIVER.get().is_some_and(|receive| handle(event, receive, until_the_exit)).into()
    }

    _ = RECEIVER.set(Box::new(receive));
    // SAFETY: `handler` lives as long as the process, and Windows calls it on an ordinary new thread.
    let added = unsafe { system::SetConsoleCtrlHandler(Some(handler), 1) };
    if added == 0 { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    #[test]
    fn keys_interrupt_and_a_closing_console_waits_for_the_stop() {
        for (events, signal) in
            [(&[0, 1][..], Some(Signal::Keyboard)), (&[2, 5, 6], Some(Signal::Hangup)), (&[3], None)]
        {
            for &event in events {
                let (received, lingered_after) = (Cell::new(None), Cell::new(None));
                let handled = handle(event, |signal| received.set(Some(signal)), || lingered_after.set(received.get()));
                assert_eq!((handled, received.get()), (signal.is_some(), signal));
                assert_eq!(lingered_after.get(), signal.filter(|&signal| signal == Signal::Hangup));
            }
        }
    }
}
