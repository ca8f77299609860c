// With ?bundles, every draw is replayed from a render bundle.
import '@babylonjs/core/Engines/WebGPU/Extensions/index.js'
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js'
import * as BABYLON from './common/babylon-classes.js'
import { showStage } from './common/babylon-scene.js'

const engine = new WebGPUEngine(document.querySelector('canvas'), { antialias: false })
await engine.initAsync()
engine.compatibilityMode = !location.search.includes('bundles')
await showStage(BABYLON, engine)
