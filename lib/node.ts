// `webgl-profiler/node`. Its declarations are made from capture/given-page/types.ts.
export { attach } from './node/given-page/page-profiler.js'
