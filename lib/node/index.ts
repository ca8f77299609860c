// For the project's own scripts and benchmarks. The package doesn't export it.
export { hasDisplay } from './browser/display.js'
export { DOWNLOAD_FOLDER, findBrowser } from './browser/find-browser.js'
export { SOFTWARE_FLAGS } from './browser/flags.js'
export { launch, launchForTiming } from './browser/launch.js'
export { serveFolder } from './serve-folder.js'
