import * as PIXI from 'pixi.js'
import { start } from './scenes/pixi-8.js'

void start(PIXI)
