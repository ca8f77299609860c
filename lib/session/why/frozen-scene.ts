// A page that stays frozen for as long as someone has questions: why it is slow, and what a change would do.

import { fixFindings } from '../../analysis/fixes/report-fixes.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import type { Finding } from '../../analysis/report-types.js'
import { type Edit, fixedBy, type FramePart, type FrameShader } from '../../model/edits.js'
import type { ChangePictures } from '../../model/pictures.js'
import { textKey } from '../../model/splices.js'
import type { TriedChange } from '../../model/why.js'
import type { FixOrder } from '../../page/replay/frozen-frame.js'
import type { Frozen } from '../pictures/take-pictures.js'
import type { FrozenPage } from '../replay/frozen-page.js'
import { faultOf, NoReplay } from '../replay/remote-frame.js'
import { takeDrawCost } from '../replay/take-draw-cost.js'
import { takeSplit } from '../replay/take-split.js'
import type { ContextResult } from '../results.js'
import { explainScopes, USUAL_STUDIED_SCOPES } from './explain-scopes.js'
import type { Wait } from './study-scopes.js'
import { timeChange } from './try-change.js'

/** Someone is watching, so an answer comes soon, with a wider interval. */
const TRY_TIME = { frames: 40, leastMs: 1500, mostMs: 6000 }

type Context = ContextResult & Frozen

/** Some draws of a context's frame. */
export interface Draws {
  context: Context
  keys: string[]
}

/** A pass or a material that draws, with all that is inside it. */
export interface ScenePart extends Draws {
  /** Without the frame. */
  names: string[]
  /** Null for a material of a WebGPU pass, which has no time of its own. */
  share: number | null
}

export interface SceneFix {
  context: Context
  finding: Finding
  order: FixOrder
}

export type Tried = TriedChange & { frameMs: number; pictures?: ChangePictures }

export class FrozenScene {
  private constructor(
    readonly page: FrozenPage<ContextResult>,
    readonly contexts: Context[],
  ) {}

  /** Contexts whose frames can't be replayed are left out. Throws `NoReplay` if that is all of them. */
  static async of(page: FrozenPage<ContextResult>): Promise<FrozenScene> {
    const outcomes = await Promise.all(
      page.contexts.map(({ frame }) => frame.freeze().catch(faultOf)),
    )
    const contexts = page.contexts.filter((_, at) => typeof outcomes[at] !== 'string')
    if (contexts.length === 0) throw new NoReplay(`the frame can't be replayed, as ${outcomes[0]}`)
    return new FrozenScene(page, contexts)
  }

  /** Adds to the recordings as it goes, so they hold what it had found even if `wait` rejects. */
  async explain(
    takesPictures: boolean,
    wait: Wait,
    progress: (text: string) => void,
  ): Promise<void> {
    if (takesPictures && !this.contexts[0].recording.facts!.pictures) {
      progress('Taking pictures')
      await wait(this.page.takePictures())
    }
    for (const context of this.contexts) {
      progress('Replaying the frame')
      if (!context.recording.facts!.split) await wait(takeSplit(context, false))
      await wait(takeDrawCost(context))
    }
    await explainScopes(this.contexts, { top: USUAL_STUDIED_SCOPES }, wait, progress)
  }

  /** Parents before their children, and the slowest first. */
  async parts(): Promise<ScenePart[]> {
    const parts: ScenePart[] = []
    for (const context of this.contexts)
      parts.push(...partsOf(context, await context.frame.freeze()))
    return parts
  }

  /** Those that `explain` has found, and that change something in a frame. */
  fixes(): SceneFix[] {
    return this.contexts.flatMap((context) => {
      const findings = fixFindings(reportOnSaved(context.recording), context.recording)
      return (context.fixOrders ?? []).flatMap((order, at) =>
        order.steps.length > 0 ? { context, finding: findings[at], order } : [],
      )
    })
  }

  /** Throws unless they have just one. */
  async fragmentShaderOf({ context, keys }: Draws): Promise<FrameShader> {
    const shaders = (await context.frame.shaders(keys)).filter(({ stage }) => stage === 'fragment')
    if (shaders.length === 1) return shaders[0]
    throw new NoReplay(`it has ${shaders.length || 'no'} fragment shaders`)
  }

  tryWithout({ context, keys }: Draws, wait: Wait): Promise<Tried> {
    const order: FixOrder = { steps: [{ kind: 'leaveOut', keys }] }
    return tryOrder(context, order, wait, { variant: 'leftOut', keys })
  }

  /** As an edit of the source would, it reaches every draw that has their shader. */
  async tryShader(draws: Draws, text: string, wait: Wait): Promise<Tried> {
    const { keys, source } = await wait(this.fragmentShaderOf(draws))
    const sourceKey = textKey(source)
    const order: FixOrder = {
      steps: [{ kind: 'swapShader', keys, stage: 'fragment', sourceKey, text }],
    }
    return tryOrder(draws.context, order, wait, { ...fixedBy(order.steps), keys })
  }

  async tryFix({ context, order }: Omit<SceneFix, 'finding'>, wait: Wait): Promise<Tried> {
    // An experiment may have left it waiting for a frame with a rare scope.
    await wait(context.frame.freeze())
    return tryOrder(context, order, wait)
  }
}

/** An `edit` of some parts is judged with their targets wiped, where the last frame would hide what it does. */
async function tryOrder(
  { frame }: Context,
  order: FixOrder,
  wait: Wait,
  edit?: Edit,
): Promise<Tried> {
  const seen = await wait(frame.tryFix({ ...order, isPictured: true }))
  const picture = edit ? await wait(frame.compare(edit)) : seen.picture
  const timed = await timeChange(frame, edit ?? fixedBy(order.steps), wait, TRY_TIME)
  return { ...timed, picture, pictures: seen.pictures }
}

function partsOf(context: Context, frameParts: FramePart[]): ScenePart[] {
  const { scopes } = reportOnSaved(context.recording)
  const shares = new Map(scopes.map(({ path, share }) => [JSON.stringify(path.slice(1)), share]))
  const children = new Map<string, ScenePart[]>()
  const byNames = new Map<string, ScenePart>()
  for (const { key, path, material, draws, heldOut } of frameParts) {
    if (draws === 0 || heldOut) continue
    const all = [...context.context.paths!.fromPage(path).slice(1), ...(material ? [material] : [])]
    all.forEach((_, depth) => {
      const names = all.slice(0, depth + 1)
      const [id, parentId] = [names, names.slice(0, -1)].map((each) => JSON.stringify(each))
      if (!byNames.has(id)) {
        byNames.set(id, { context, names, keys: [], share: shares.get(id) ?? null })
        children.set(parentId, [...(children.get(parentId) ?? []), byNames.get(id)!])
      }
      byNames.get(id)!.keys.push(key)
    })
  }
  const under = (names: string[]): ScenePart[] =>
    (children.get(JSON.stringify(names)) ?? [])
      .sort((a, b) => (b.share ?? 0) - (a.share ?? 0))
      .flatMap((part) => [part, ...under(part.names)])
  return under([])
}
