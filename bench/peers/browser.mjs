// What every peer's browser is started with: no calls home, and errand's rendering and window size.
export const FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-gpu"];
export const VIEWPORT = { width: 1280, height: 720 };
export const IS_ROOT = process.getuid?.() === 0;
