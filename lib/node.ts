// `webgl-profiler/node`. Its declarations are made from capture/given-page/types.ts.
export { attach } from './capture/given-page/page-profiler.js'
