// Gives what a loader makes its file, its node, and the line that asked for it. The loader's own
// stack has none of that, as it makes them once the file has come.

import { fileOf } from '../../model/addresses.js'
import type { Origin } from '../../model/origin.js'
import type { Foreign } from '../scopes/engine-names.js'
import type { OnBirth } from './birthmarks.js'
import { newHolderOf } from './calls.js'
import { originHere, originsOf, setOrigin } from './origins.js'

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

/** A texture goes by the image that is uploaded to it. */
export const followPixiAssets: OnBirth = (assets, _, wraps) => {
  const holder = newHolderOf(assets, 'load')
  for (const method of ['load', 'loadBundle']) {
    wraps.add(holder, method, (wrap) => {
      return function (this: object, ...args) {
        const asked = originHere()
        const loading = wrap.inner.apply(this, args)
        // The page gets the promise that follows ours, so that it still hears of a failure that it ignores.
        return loading?.then?.((loaded: Foreign) => (noteImages(loaded, asked), loaded)) ?? loading
      }
    })
  }
}

/** Of a texture or a sheet, or of those by name, which may be by bundle. */
function noteImages(loaded: Foreign, asked: Origin, depth: number = 2): void {
  const source = loaded?.textureSource ?? loaded?._source
  const image = source?.resource ?? (source ? undefined : loaded?.baseTexture?.resource?.source)
  if (image) noteNode([image], asked)
  else if (depth > 0 && loaded?.constructor === Object)
    for (const each of Object.values(loaded)) noteImages(each, asked, depth - 1)
}

export const followPhaserLoader: OnBirth = (loader, _, wraps) => {
  const holder = newHolderOf(loader, 'addFile')
  const before = (method: string, note: (file: Foreign) => void) =>
    wraps.add(holder, method, (wrap) => {
      return function (this: object, ...args) {
        for (const file of [args[0]].flat()) if (file) note(file)
        return wrap.inner.apply(this, args)
      }
    })
  before('addFile', (file) => setOrigin(file, originHere()))
  before('fileProcessComplete', (file) => {
    const [asked] = originsOf([file]) ?? []
    if (asked) noteNode([file.data], asked)
  })
}

/** A model's entities are made later, and go by their meshes. */
export const followPlayCanvasAssets: OnBirth = ({ assets }, _, wraps) => {
  wraps.add(assets && newHolderOf(assets, 'load'), 'load', (wrap) => {
    return function (this: Foreign, ...args) {
      const [asset] = args
      if (asset?.loaded === false && !asset.loading) {
        const asked = originHere()
        setOrigin(asset, asked)
        // This comes ahead of the asset's own event, on which the app makes its entities.
        this.once(`load:${asset.id}`, () => {
          const renders: Foreign[] = asset.resource?.renders ?? []
          const meshes = renders.flatMap((render) => render?.resource?.meshes ?? [])
          noteNode(meshes, asked, fileOf(asset.file?.url))
        })
      }
      return wrap.inner.apply(this, args)
    }
  })
}

function noteNode(parts: Foreign[], asked: Origin, file?: string, name?: unknown): void {
  const origin = loadedOrigin(asked, file, name)
  for (const part of parts) if (Object(part) === part) setOrigin(part, origin)
}

function loadedOrigin(asked: Origin, file: string | undefined, name?: unknown): Origin {
  return { ...asked, loadedFrom: file && (name ? `${file} > ${name}` : file) }
}
