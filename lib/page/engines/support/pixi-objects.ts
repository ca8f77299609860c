// What to call the containers of PixiJS 7 and 8.

import { fileOf, fileOfLabel } from '../../../model/addresses.js'
import type { EngineNames, Foreign } from '../../scopes/engine-names.js'
import { withDetail } from './words.js'

/** Version 8 gives most containers their class's name as a label. */
const DEFAULT_LABEL =
  /^((Tiling|NineSlice)?Sprite|(Smooth)?Graphics|Mesh|Text|(Particle|Render)Container)$/
/** Those that PixiJS puts into every shader of a kind, and so distinguish none. */
const ENGINE_UNIFORMS =
  /uniform[^;]*\b(uSampler|uTexture|u?[iI]nput(Size|Pixel|Clamp)|u?[oO]utput(Frame|Texture)|uGlobalFrame|filter(Area|Clamp)|u?([pP]rojection|[tT]ranslation|WorldTransform|Transform)Matrix)\s*;/g

const KINDS_BY_PIPE: Record<string, string> = {
  sprite: 'Sprite',
  graphics: 'Graphics',
  smoothGraphics: 'SmoothGraphics',
  mesh: 'Mesh',
  text: 'Text',
  bitmapText: 'BitmapText',
  htmlText: 'HTMLText',
  tilingSprite: 'TilingSprite',
  nineSliceSprite: 'NineSliceSprite',
  particle: 'ParticleContainer',
  customRender: 'RenderContainer',
}

/** Version 7 has no such ids, so each kind is known by a field. Subclasses come first. */
const KINDS_BY_FIELD = /* @__PURE__ */ Object.entries({
  tileTransform: 'TilingSprite',
  _text: 'Text',
  _batchSize: 'ParticleContainer',
  _fillStyle: 'Graphics',
  _leftWidth: 'NineSlicePlane',
  drawMode: 'Mesh',
  _anchor: 'Sprite',
})

const fileBySource = new WeakMap<object, string | undefined>()

/** The nearest label that the user gave: `label` in version 8, and `name` in 7. */
export function labelOf(container: Foreign): string | undefined {
  for (let at = container; at; at = at.parent) {
    // Reading `name` in version 8 prints a warning.
    const label = 'label' in at && 'uid' in at ? at.label : at.name
    if (label && !DEFAULT_LABEL.test(label)) return String(label)
  }
  return undefined
}

function kindOf(container: Foreign): string {
  if (container._textures) return 'AnimatedSprite'
  const kind =
    KINDS_BY_PIPE[container.renderPipeId] ??
    KINDS_BY_FIELD.find(([field]) => field in container)?.[1]
  return kind ?? (container.parent ? 'Container' : 'stage')
}

/** An animation goes by its first frame, and a sprite of a sheet by the sheet, to keep one row. */
function textureFileOf(container: Foreign): string | undefined {
  const texture = container._textures?.[0] ?? container._texture ?? container.shader?.texture
  const source = texture?._source ?? texture?.baseTexture
  if (!source) return undefined
  if (!fileBySource.has(source)) {
    fileBySource.set(
      source,
      source.label
        ? fileOfLabel(source.label)
        : fileOf(source.resource?.url || source.resource?.src),
    )
  }
  return fileBySource.get(source)
}

/** Its label, or else what it is, such as `Sprite (smoke.png)`. */
export function nameOf(container: Foreign): string {
  if (!container) return 'batch'
  return labelOf(container) ?? withDetail(kindOf(container), textureFileOf(container))
}

/** The fragment shader of a filter or of a mesh's shader. */
export function ownSourceOf(shader: Foreign): string | undefined {
  return (shader.glProgram?.fragment ?? shader.program?.fragmentSrc)?.replace(ENGINE_UNIFORMS, '')
}

/** For a mesh that the user gave a shader, and no label. */
export function setShadedMesh(names: EngineNames, mesh: Foreign, shader: Foreign): void {
  names.setUnnamed({ kind: 'Mesh', material: shader, ownSourceOf }, mesh)
}
