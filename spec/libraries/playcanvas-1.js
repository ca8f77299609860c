import * as pc from 'playcanvas-1'
import { showYard } from './common/playcanvas-scene.js'

showYard(pc)
