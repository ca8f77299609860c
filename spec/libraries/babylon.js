import { Engine } from '@babylonjs/core/Engines/engine.js'
import * as BABYLON from './common/babylon-classes.js'
import { showStage } from './common/babylon-scene.js'

await showStage(BABYLON, new Engine(document.querySelector('canvas'), false))
