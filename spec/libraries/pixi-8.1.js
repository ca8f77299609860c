import * as PIXI from 'pixi.js-8.1'
import { start } from './scenes/pixi-8.js'

void start(PIXI)
