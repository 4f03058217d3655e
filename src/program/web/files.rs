//! The page's own files, which are part of the program.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "style.css",
    "answers.js",
    "ask.js",
    "camera.js",
    "clipboard.js",
    "console.js",
    "dom.js",
    "editor.js",
    "files.js",
    "frame.js",
    "keys.js",
    "library.js",
    "main.js",
    "numbers.js",
    "overlay.js",
    "painter.js",
    "panel.js",
    "paste.js",
    "player.js",
    "plot.js",
    "session.js",
    "sketches.js",
    "status.js",
    "view.js",
    "viewport.js",
    "widget.js"
];

/// The text of one of the page's files. A notebook's viewer is made of some of them.
pub fn page_file(name: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.0 == name).map(|file| file.1)
}

/// The media type and the text of the file at a path.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let name = if path.is_empty() { "index.html" } else { path };
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, page_file(name)?))
}
