// Makes a shader run one site twice and draw the same picture, so that the time that this adds is the
// site's. Cutting it out would mislead, as the compiler drops what depended on it, and later branches change.
//
// The site first has a dry run, after which all that it wrote is put back. Each of that run's inputs,
// and each of the real run's results, goes through a choice that never happens but that no compiler can
// rule out. So the two runs can't be merged, and what is unused or constant in one is so in the other.

import { insertion, type Splice, spliced } from '../model/splices.js'
import { areSureToEnd } from './endings.js'
import {
  type Component,
  type Language,
  type Program,
  type Scalar,
  type Statement,
  statementsIn,
  type Variable,
} from './program.js'
import { allStatements, effectsOf, isLocal, type Site } from './sites.js'

/** A value that no shader is likely to have, and one beside it. Each fits 16 bits. */
const RARE: Record<Exclude<Scalar, 'bool'>, [number, number]> = {
  float: [0.00012345, 0.000125],
  half: [0.00012345, 0.000125],
  int: [-29_989, -29_988],
  uint: [59_981, 59_982],
}
const MAX_COPIED_COMPONENTS = 1000
/** A choice takes a comparison too. Of a large struct, few components are live. */
const COST = { ofChoice: 2, mostComponents: 6 }

export interface Doubled {
  text: string
  /** What the choices add to each run, as a guess in the unit of a statement's `cost`. */
  overhead: number
}

/** Null if the site can't be run twice without a trace. */
export function doubled(program: Program, site: Site): Doubled | null {
  const { language } = program
  const { read, written, statements } = effectsOf(site)
  const stores = statements.some(({ store }) => store)
  // With its stores held back, it reads stale values, for which a loop might never end.
  const stored = statements.flatMap(({ store, uses }) =>
    store ? uses.filter(({ isWritten }) => isWritten) : [],
  )
  const readsOwnStores = stored.some(
    ({ variable }) =>
      variable.role === 'shared' && (read.has(variable) || variable.name.startsWith('(')),
  )
  const mayHang = readsOwnStores && !areSureToEnd(program, statements)
  if (mayHang || statements.some(({ isUnrepeatable }) => isUnrepeatable)) return null

  const hidden = namesDeclared(site, (at) => at < site.statement.start)
  const isInReach = (variable: Variable) =>
    variable.components !== null &&
    (isLocal(variable) ||
      (!hidden.has(variable.name) &&
        (language.isOrderFree || variable.declaredAt < site.statement.start)))
  const results = [...written].filter(({ role }) => role === 'local' || role === 'global')
  if (!results.every(isInReach)) return null
  const inputs = [...read].filter(
    (variable) =>
      isInReach(variable) &&
      variable.components!.length > 0 &&
      (variable.role === 'input' ? variable.type : /local|global|value/.test(variable.role)) &&
      (!variable.isIndex || written.has(variable)),
  )
  const sizes = [...inputs, ...results, site.function.result].map(
    (each) => each?.components?.length ?? 0,
  )
  if (sizes.reduce((sum, size) => sum + size, 0) > MAX_COPIED_COMPONENTS) return null
  return {
    text: new Doubling(program, site, inputs, results, stores).text(),
    overhead: sizes.reduce(
      (sum, size) => sum + Math.min(size, COST.mostComponents) * COST.ofChoice,
      0,
    ),
  }
}

/** The same variant, which no driver has compiled yet. */
export function anotherCopy(text: string): string {
  return text.replaceAll(String(RARE.float[0]), `${RARE.float[0]}6`)
}

/** Of the locals of its function, by where they are declared. */
function namesDeclared(site: Site, isWanted: (at: number) => boolean): Set<string> {
  const { parameters, body } = site.function
  const locals = [...parameters, ...[...statementsIn(body)].flatMap(({ declared }) => declared)]
  return new Set(locals.flatMap(({ name, declaredAt }) => (isWanted(declaredAt) ? name : [])))
}

/** One number of a variable, and the name of our copy of it. */
interface Copy {
  place: string
  scalar: Scalar
  copy: string
}

class Doubling {
  readonly #program: Program
  readonly #language: Language
  readonly #site: Site
  readonly #inputs: Variable[]
  readonly #results: Variable[]
  readonly #stores: boolean
  /** What the dry run left: in variables, in those that the site declares, and as its return value. */
  readonly #dry: { results: Copy[]; declared: Copy[]; returned: Copy[] }

  constructor(
    program: Program,
    site: Site,
    inputs: Variable[],
    results: Variable[],
    stores: boolean,
  ) {
    this.#program = program
    this.#language = program.language
    this.#site = site
    this.#inputs = inputs
    this.#results = results
    this.#stores = stores
    const { statement, function: owner } = site
    const declared = statement.kind === 'declaration' ? statement.declared : []
    const returns = [...statementsIn(statement)].some(({ value }) => value)
    this.#dry = {
      results: copiesOf(results, 'wpDry'),
      declared: copiesOf(
        declared.filter(({ role, name }) => role !== 'constant' && !name.startsWith('(')),
        'wpNew',
      ),
      returned: copiesOf(
        returns ? [{ name: 'wpValue', components: owner.result!.components }] : [],
        'wpOut',
      ),
    }
  }

  text(): string {
    const { text, entry } = this.#program
    const { statement, kind } = this.#site
    const { globals, setUp, everywhere } = this.#sharedEdits()
    const isEntry = kind === 'function' && this.#site.function === entry
    const runs = `${isEntry ? setUp : ''} ${this.#dryRun(everywhere)} ${this.#realRun(everywhere)}`
    const outside = everywhere.filter(
      ({ start }) => start < statement.start || start >= statement.end,
    )
    return spliced(
      text,
      [
        ...this.#language.globals(globals),
        insertion(entry.body.start + 1, isEntry ? '' : setUp),
        ...outside,
        { ...statement, text: statement.kind === 'declaration' ? runs : `{ ${runs} }` },
      ].filter((splice) => splice.text !== ''),
    )
  }

  /** Varyings get copies that can be changed, and stores are held back in a dry run. */
  #sharedEdits(): { globals: string[]; setUp: string; everywhere: Splice[] } {
    const language = this.#language
    const varyings = this.#inputs.filter(({ role }) => role === 'input')
    const statements = allStatements(this.#program)
    const renames = statements
      .flatMap(({ uses }) => uses)
      .filter(({ variable }) => varyings.includes(variable))
      .map(({ start, end, variable }) => ({ start, end, text: nameOf(variable) }))
    const guards = this.#stores ? statements.filter(({ store }) => store).map(this.#guarded) : []
    return {
      globals: [
        ...varyings.map((each) => `highp ${each.type} ${nameOf(each)};`),
        ...(this.#stores
          ? [language.declareGlobal('wpIsDry', 'bool'), language.declareGlobal('wpSum', 'float')]
          : []),
      ],
      setUp: varyings.map((each) => `${nameOf(each)} = ${each.name};`).join(' '),
      everywhere: [...renames, ...guards],
    }
  }

  /** Only WGSL has stores. What a dry run would store is added up, and the real store depends on that sum. */
  #guarded = ({ start, end, store }: Statement): Splice => {
    const { text } = this.#program
    const value = store!.value ? `let wpStored = ${spliced(text, [], store!.value)};` : ''
    const sums = store!.components.map(({ path }) => `wpSum += f32(wpStored${path});`)
    return {
      start,
      end,
      text: `if (wpIsDry) { ${value} ${sums.join(' ')} } else if (wpSum != ${RARE.float[0]}) { ${text.slice(start, end)} }`,
    }
  }

  #dryRun(everywhere: Splice[]): string {
    const language = this.#language
    const { statement } = this.#site
    const { results, declared, returned } = this.#dry
    const values = this.#inputs.filter(({ role }) => role === 'value')
    const saved = copiesOf(
      [...new Set([...this.#inputs, ...this.#results])].filter((each) => !values.includes(each)),
      'wpOld',
    )
    const returns = [...statementsIn(statement)].filter(({ kind }) => kind === 'return')
    const last = statement.kind === 'block' ? statement.children.at(-1) : statement
    const leavesEarly = returns.some((each) => each !== last)
    // A return becomes a break out of each loop around it, and at last out of ours.
    const breaks = [...statementsIn(statement)]
      .filter(
        (each) =>
          (each.loop || each.kind === 'switch') &&
          returns.some(({ start }) => start > each.start && start < each.end),
      )
      .flatMap(({ start, end }) => [
        insertion(start, '{ '),
        insertion(end, ' if (wpIsDone) { break; } }'),
      ])
    const ending = `${taken(returned)} ${leavesEarly ? 'wpIsDone = true; break;' : ''}`
    const edits = [
      ...everywhere,
      ...breaks,
      ...returns.flatMap((each) => this.#returning(each, ending)),
    ]
    const body = `${spliced(this.#program.text, edits, statement)} ${taken(declared)}`
    return [
      ...saved.map(({ copy, scalar, place }) => language.declare(copy, scalar, place)),
      ...[...results, ...declared, ...returned].map(({ copy, scalar }) =>
        language.declare(copy, scalar),
      ),
      '{',
      ...values.map(({ name }) => language.declareAs(name, undefined, name)),
      ...copiesOf(this.#inputs, '').map(this.#disguised),
      this.#stores ? 'wpIsDry = true;' : '',
      leavesEarly
        ? `${language.declare('wpIsDone', 'bool')} ${language.once(body)}`
        : `{ ${body} }`,
      this.#stores ? 'wpIsDry = false;' : '',
      '}',
      taken(results),
      ...saved.map(({ copy, place }) => `${place} = ${copy};`),
    ].join(' ')
  }

  #realRun(everywhere: Splice[]): string {
    const { text } = this.#program
    const { statement, kind, function: owner } = this.#site
    const { results, declared, returned } = this.#dry
    // A local of the same name may stand in front of a result.
    const inner = namesDeclared(this.#site, (at) => at >= statement.start && at < statement.end)
    const seen = results.filter(({ place }) => !inner.has(/^[^.[]*/.exec(place)![0]))
    const edits = [...statementsIn(statement)].flatMap((each) =>
      each.kind === 'return'
        ? this.#returning(
            each,
            `${this.#kept([...seen, ...returned])} return${each.value ? ' wpValue' : ''};`,
          )
        : [],
    )
    const code = spliced(text, [...everywhere, ...edits], statement)
    const waiting = this.#afterDryRun()
    if (statement.kind === 'declaration')
      return `${waiting} ${declared.length > 0 ? code.replace(/^let\b/, 'var') : code} ${this.#kept([...seen, ...declared])}`
    const hasReturned = statement.kind === 'return' || (kind === 'function' && owner.result)
    return `{ ${waiting} ${code} ${hasReturned ? '' : this.#kept(results)} }`
  }

  /** Makes the real run's inputs wait for a result of the dry run, or a processor would overlap the two. */
  #afterDryRun(): string {
    const { literal, choose, declareAs } = this.#language
    const { results, declared, returned } = this.#dry
    const result = [...returned, ...declared, ...results].find(({ scalar }) => scalar === 'float')
    // A declaration has no block of its own, in which a value could be given a new one.
    const inputs = this.#inputs.filter(
      ({ role }) => role !== 'value' || this.#site.statement.kind !== 'declaration',
    )
    if (!result) return ''
    const rare = literal(RARE.float[0], 'float')
    return [
      ...inputs.flatMap(({ role, name }) =>
        role === 'value' ? declareAs(name, undefined, name) : [],
      ),
      ...copiesOf(inputs, '').flatMap(({ place, scalar }) =>
        scalar === 'float'
          ? `${place} = ${choose(`${place} == ${rare}`, result.copy, place)};`
          : [],
      ),
    ].join(' ')
  }

  /** Turns a return into a block that has its value in `wpValue`, and goes on with `ending`. */
  #returning({ start, end, value }: Statement, ending: string): Splice[] {
    if (!value) return [{ start, end, text: `{ ${ending} }` }]
    const [before, after] = this.#language
      .declareAs('wpValue', this.#site.function.result!.type, '(\0)')
      .split('\0')
    return [
      { start, end: value.start, text: `{ ${before}` },
      { start: value.end, end, text: `${after} ${ending} }` },
    ]
  }

  #disguised = ({ place, scalar }: Copy): string => {
    const { literal, choose, hasFreeIndices } = this.#language
    if (scalar === 'bool' || (scalar === 'int' && !hasFreeIndices)) return ''
    const [rare, other] = RARE[scalar].map((value) => literal(value, scalar))
    return `${place} = ${choose(`${place} == ${rare}`, other, place)};`
  }

  /** Makes each depend on the dry run's, which has the same value. */
  #kept(copies: Copy[]): string {
    const { literal, choose } = this.#language
    return copies
      .map(({ place, scalar, copy }) => {
        if (scalar === 'bool') return `${place} = ${place} || ${copy};`
        return `${place} = ${choose(`${copy} == ${literal(RARE[scalar][0], scalar)}`, copy, place)};`
      })
      .join(' ')
  }
}

function nameOf({ name, role }: Pick<Variable, 'name'> & Partial<Variable>): string {
  return role === 'input' ? `wpIn${name.replace(/_+/g, 'U')}` : name
}

function copiesOf(
  variables: { name: string; components: Component[] | null }[],
  prefix: string,
): Copy[] {
  return variables
    .flatMap((variable) =>
      (variable.components ?? []).map(({ path, scalar }) => ({
        place: nameOf(variable) + path,
        scalar,
      })),
    )
    .map((each, index) => ({ ...each, copy: prefix + index }))
}

function taken(copies: Copy[]): string {
  return copies.map(({ copy, place }) => `${copy} = ${place};`).join(' ')
}
