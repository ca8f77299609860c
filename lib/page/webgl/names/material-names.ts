// Says which row a draw belongs to: by the engine's name, the program's, or one made up for its shader.

import type { GlPrograms, Stages } from '../state/programs.js'
import { rowId, type MadeUpMaterial } from '../../../model/made-up-names.js'
import type { GL } from '../../../core/timers/gl-context.js'
import type { EngineNames, Unnamed } from '../../scopes/engine-names.js'
import type { Places } from '../../scopes/places.js'
import type { Label } from '../../scopes/crowds.js'
import { findDeclarations, tidy, type Declarations } from '../../scopes/declarations.js'
import { definedName } from './defined-names.js'
import { labelOf } from './labels.js'
import { type MadeUpRows } from '../../scopes/made-up-rows.js'

/** Where older releases of three.js have these for `SHADER_NAME`, the material has no name. */
const THREE_KIND = /^(Mesh|Line|Points|Sprite|Shadow|Shader|RawShader)\w*Material$/
const UNIFORMS_BESIDE_SHAPE = 2
const MAX_REMEMBERED_CHARACTERS = 16_000_000
export const OTHER_SHADERS = 'other shaders'

/** One text, however many programs were linked from it. */
class ShaderText {
  /** In the scene, once it is there. */
  index: number | undefined
  /** By the engine's label, or by none. */
  readonly rows = new Map<Label | undefined, MaterialRow>()
  readonly givenName: string | undefined
  readonly kind: string | undefined

  constructor(readonly stages: Stages) {
    const name = definedName(stages, 'SHADER_NAME')
    const type = definedName(stages, 'SHADER_TYPE')
    const isKind = !type && THREE_KIND.test(name ?? '')
    this.givenName = isKind ? undefined : name
    this.kind = isKind ? name : type
  }
}

export interface MaterialRow {
  /** Its id, by which its scopes go. */
  name: string
  madeUp: MadeUpMaterial
}

export class MaterialNames {
  readonly #gl: GL
  readonly #programs: GlPrograms
  readonly #engine: EngineNames
  readonly #rows: MadeUpRows
  readonly #byStages = new WeakMap<Stages, ShaderText>()
  readonly #byText = new Map<string, ShaderText>()
  readonly #rowsOfMaterials = new WeakMap<object, Map<Label | undefined, MaterialRow>>()

  #rememberedCharacters = 0

  constructor(gl: GL, programs: GlPrograms, engine: EngineNames, rows: MadeUpRows) {
    this.#gl = gl
    this.#programs = programs
    this.#engine = engine
    this.#rows = rows
  }

  /** Of the running draw. A string is a name that someone gave. */
  rowOf(program: WebGLProgram | null): MaterialRow | string {
    const { material, unnamed, label } = this.#engine.draw ?? {}
    // A user may have put a number in a name.
    if (material && !unnamed) return String(material)
    if (!program) return 'no program'
    const shader = this.#shaderOf(program)
    const given = labelOf(program) || (unnamed ? undefined : shader.givenName)
    if (given) return given
    const ofMaterial = unnamed?.material && this.#rowsOf(unnamed.material)
    let row = ofMaterial?.get(label) ?? shader.rows.get(label)
    if (!row) {
      if (this.#rows.isFull()) return OTHER_SHADERS
      const declared = this.#declarationsOf(program, shader)
      const parts = unnamed ? partsOfUnnamed(unnamed, label!, declared) : partsOf(shader, declared)
      const madeUp = this.#rows.addMaterial({ kind: 'material', ...parts })
      row = { name: rowId(madeUp), madeUp }
    }
    if (!shader.rows.has(label)) shader.rows.set(label, row)
    ofMaterial?.set(label, row)
    return row
  }

  /** Its index in the scene, to which it is added if need be. */
  shaderIndex(program: WebGLProgram, places: Places): number | undefined {
    const shader = this.#shaderOf(program)
    if (shader.stages.length > 0) shader.index ??= places.addShader(shader.stages)
    return shader.index
  }

  #rowsOf(material: object): Map<Label | undefined, MaterialRow> {
    let rows = this.#rowsOfMaterials.get(material)
    if (!rows) this.#rowsOfMaterials.set(material, (rows = new Map()))
    return rows
  }

  #shaderOf(program: WebGLProgram): ShaderText {
    const stages = this.#programs.stagesOf(program)
    let shader = this.#byStages.get(stages)
    if (shader) return shader
    const text = stages.map(({ source }) => source).join('\0')
    shader = this.#byText.get(text)
    if (!shader) {
      shader = new ShaderText(stages)
      this.#rememberedCharacters += text.length
      if (text && this.#rememberedCharacters < MAX_REMEMBERED_CHARACTERS) {
        this.#byText.set(text, shader)
      }
    }
    this.#byStages.set(stages, shader)
    return shader
  }

  #declarationsOf(program: WebGLProgram, { stages }: ShaderText): Declarations {
    if (stages.length > 0) return findDeclarations(stages.map(({ source }) => source).reverse())
    const names = activeUniforms(this.#gl, program).map((name) => name.replace(/[[.].*/, ''))
    return { uniforms: tidy(names).sort(), others: [] }
  }
}

function activeUniforms(gl: GL, program: WebGLProgram): string[] {
  const length = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) ?? 0
  return Array.from({ length }, (_, index) => gl.getActiveUniform(program, index)?.name ?? '')
}

type Parts = Pick<MadeUpMaterial, 'base' | 'traits' | 'hints' | 'isBorrowed'>

function partsOf({ kind }: ShaderText, { uniforms, others }: Declarations): Parts {
  // A built-in material's uniforms say nothing that its kind doesn't.
  const traits = !kind || /Shader/.test(kind) ? uniforms : []
  return { base: kind ?? null, traits, hints: others, isBorrowed: false }
}

function partsOfUnnamed(unnamed: Unnamed, label: Label, { others }: Declarations): Parts {
  const ownSource = unnamed.ownSourceOf?.(unnamed.material)
  const { uniforms } = findDeclarations(typeof ownSource === 'string' ? [ownSource] : [])
  const { kind, nearestName, shape } = label
  if (nearestName) {
    const hints = tidy([kind, ...uniforms, ...others])
    return { base: nearestName, traits: [], hints, isBorrowed: true }
  }
  const traits = shape ? [...uniforms.slice(0, UNIFORMS_BESIDE_SHAPE), shape] : uniforms
  return { base: kind, traits, hints: tidy([...uniforms, ...others]), isBorrowed: false }
}
