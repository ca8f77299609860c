// Gives what a loader makes its file, its node, and the line that asked for it. The loader's own
// stack has none of that, as it makes them once the file has come.

import { fileOf } from '../../model/addresses.js'
import type { Origin } from '../../model/origin.js'
import type { Foreign } from '../scopes/engine-names.js'
import type { OnBirth } from './birthmarks.js'
import { newHolderOf } from './calls.js'
import { originHere, setOrigin } from './origins.js'

/** Those that only fetch for another loader. */
const RAW_RESULTS = /\[object (?!Object\])/

export const followThreeLoader: OnBirth = (loader, isNewKind, wraps) => {
  if (!isNewKind) return
  wraps.add(newHolderOf(loader, 'load'), 'load', (wrap) => {
    return function (this: object, ...args) {
      const [url, onLoad] = args
      if (typeof onLoad !== 'function') return wrap.inner.apply(this, args)
      const asked = originHere()
      args[1] = function (this: unknown, ...results: unknown[]) {
        noteLoaded(results[0], asked, fileOf(url))
        return onLoad.apply(this, results)
      }
      return wrap.inner.apply(this, args)
    }
  })
}

/** A model's loader ends after those of its textures, and so has the last word. */
function noteLoaded(result: Foreign, asked: Origin, file: string | undefined): void {
  try {
    if (RAW_RESULTS.test(Object.prototype.toString.call(result))) return
    const root = result.scene ?? result
    setOrigin(root, loadedOrigin(asked, file))
    root.traverse?.((node: Foreign) => {
      const materials: Foreign[] = [node.material ?? []].flat()
      const textures = materials.flatMap(Object.values).filter((value) => value?.isTexture)
      noteNode([node, node.geometry, ...materials, ...textures], asked, file, node.name)
    })
  } catch {
    // An app's own loader may give anything.
  }
}

/** Babylon.js makes a loader for each glTF file, within the call that asks for it. */
export const followBabylonLoader: OnBirth = (loader) => {
  const asked = originHere()
  loader.onMeshLoadedObservable?.add((mesh: Foreign) => {
    const file = fileOf(loader._loader?._fileName)
    // Its material comes later.
    noteNode([mesh], asked, file, mesh.name)
  })
}

function noteNode(parts: Foreign[], asked: Origin, file: string | undefined, name: unknown): void {
  const origin = loadedOrigin(asked, file, name)
  for (const part of parts) if (part) setOrigin(part, origin)
}

function loadedOrigin(asked: Origin, file: string | undefined, name?: unknown): Origin {
  return { ...asked, loadedFrom: file && (name ? `${file} > ${name}` : file) }
}
