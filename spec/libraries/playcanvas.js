import * as pc from 'playcanvas'
import { showYard } from './common/playcanvas-scene.js'

showYard(pc)
