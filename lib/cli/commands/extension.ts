import { join } from 'node:path'
import { builtFolder } from '../../node/package-files.js'
import { print } from '../io/console.js'

export async function run(): Promise<number> {
  print(`${join(builtFolder(), 'extension')}

To load that folder in Chrome or Edge:
1. Open chrome://extensions, and turn on Developer mode.
2. Press "Load unpacked", and choose the folder.
3. Go to your app's tab, and click webgl-profiler among the toolbar's extensions.`)
  return 0
}
