import * as library from './index.js'

/** What `require` and the script tag give: the class, with every export as a property of it. */
export const classExport = Object.assign(library.WebGLProfiler, library)
