// Tries one change on a frozen frame: what it saves, and what it does to the picture.

import { isSettled } from '../../analysis/why/experiment.js'
import { spelling } from '../../analysis/scope-details.js'
import { type Edit, type FramePart } from '../../model/edits.js'
import type { Change, Estimate, TriedChange } from '../../model/why.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { NoReplay, type RemoteFrame } from '../replay/remote-frame.js'
import type { Wait } from './study-scopes.js'
import { timeEdits } from './time-edits.js'

/** The rounds end once the saving is settled, or after so many frames' time, within these bounds. */
const TIME = { frames: 1000, leastMs: 2000, mostMs: 15_000 }
const FEWEST_ROUNDS = 10

/** Throws, saying why, if the scope is not found or the change can't be made. */
export async function tryChange(
  contexts: Frozen[],
  change: Change,
  wait: Wait,
): Promise<TriedChange> {
  const isLeftOut = 'leaveOut' in change
  const {
    context: { frame },
    keys,
  } = await findParts(contexts, isLeftOut ? change.leaveOut : change.scope, wait)
  const edit: Edit = isLeftOut
    ? { variant: 'leftOut', keys }
    : {
        variant: 'fixed',
        keys,
        steps: [{ kind: 'swapShader', keys, stage: 'fragment', text: change.fragmentShader }],
      }
  const picture = await wait(frame.compare(edit))

  return { saved: (await timeChange(frame, edit, wait, TIME)).saved, picture }
}

/** Throws, saying why, if it can't be made. */
export async function timeChange(
  frame: RemoteFrame,
  edit: Edit,
  wait: Wait,
  time: typeof TIME,
): Promise<{ saved: Estimate; frameMs: number }> {
  const { savings, frameMs } = await timeEdits(
    frame,
    [edit],
    wait,
    (saved, { frameMs, rounds, spentMs }) => {
      const limitMs = Math.min(Math.max(time.frames * frameMs, time.leastMs), time.mostMs)
      return spentMs < limitMs && !(rounds >= FEWEST_ROUNDS && isSettled(saved, frameMs))
    },
  )
  const [saved] = savings
  if (saved && typeof saved === 'object') return { saved, frameMs }
  throw new NoReplay(saved ?? 'it has no fragment shader to replace')
}

/** A scope goes by any names in a row from its path, with all that is inside it. It must be the only one that does. */
export async function findParts<Each extends Frozen>(
  contexts: Each[],
  text: string,
  wait: Wait,
): Promise<{ context: Each; keys: string[] }> {
  const named: { context: Each; part: FramePart; names: string[] }[] = []
  for (const context of contexts) {
    for (const part of await wait(context.frame.freeze())) {
      named.push({
        context,
        part,
        names: [
          ...context.context.paths!.fromPage(part.path),
          ...(part.material ? [part.material] : []),
        ],
      })
    }
  }
  const wanted = spelling(text)
  const found = named.flatMap((each) => {
    const end = each.names.findIndex((_, last) =>
      `>${spelling(each.names.slice(0, last + 1).join('>'))}`.endsWith(`>${wanted}`),
    )
    return end < 0 ? [] : { ...each, path: each.names.slice(0, end + 1) }
  })
  const listed = (paths: string[][]) =>
    [...new Set(paths.map((path) => `'${path.slice(1).join(' > ')}'`))].slice(0, 20).join(', ')
  if (found.length === 0)
    throw new NoReplay(
      `the frozen frame has no scope '${text}'. It has ${listed(named.map(({ names }) => names))}`,
    )
  const [{ context, path }] = found
  if (found.some((each) => each.context !== context || each.path.join() !== path.join())) {
    throw new NoReplay(`'${text}' could be any of ${listed(found.map((each) => each.path))}`)
  }
  const heldOut = found.find(({ part }) => part.heldOut)?.part.heldOut
  if (heldOut) throw new NoReplay(heldOut)
  return { context, keys: found.map(({ part }) => part.key) }
}
