import type { Finding } from '../../report-types.js'
import { forEngine, lacks, type Setting } from './rule.js'

const ADVICE = {
  'three.js':
    'Draw copies of one geometry as an InstancedMesh, and different geometries as a BatchedMesh.',
  'Babylon.js':
    "Draw copies of a mesh as thin instances (from modules, import 'Meshes/thinInstanceMesh' of @babylonjs/core), and join those that stand still with Mesh.MergeMeshes().",
  PlayCanvas: 'Put them in a batch group, or draw copies with meshInstance.setInstancing().',
}
const OLDER_THREE =
  'Draw copies of one geometry as an InstancedMesh, and merge different geometries with BufferGeometryUtils.'

export function unbatchedWords(
  subject: string,
  draws: number,
  otherScopes: number,
  setting: Setting,
): Pick<Finding, 'message' | 'advice'> {
  const others =
    otherScopes > 0 ? ` and ${otherScopes} more scope${otherScopes > 1 ? 's' : ''}` : ''
  const shared = setting.isWebGPU ? 'pipeline' : 'program'
  const raw = setting.isWebGPU
    ? 'Draw them as instances of one draw, or record them once in a render bundle.'
    : 'Draw them as instances of one call, from one buffer, or with WEBGL_multi_draw.'
  return {
    message: `issuing ${draws.toLocaleString('en-US')} small draws one by one in "${subject}"${others}, in runs that share a ${shared} and textures`,
    advice: lacks(setting, 'BatchedMesh') ? OLDER_THREE : (forEngine(setting, ADVICE) ?? raw),
  }
}
