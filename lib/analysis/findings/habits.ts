// Puts the engine's work down to what the app keeps doing to cause it, and so to a line of the app's.

import type { EngineJob } from '../../model/jobs.js'
import type { StackFrame } from '../../model/stack.js'
import { sum } from '../../model/statistics.js'
import type { Habit } from '../../model/thread.js'
import type { Charge } from './charges.js'
import type { Setting } from './rules/rule.js'
import type { TypicalCharge } from './steady.js'

const HABIT_OF_JOB: Partial<Record<EngineJob, Habit['kind']>> = {
  'looking up programs': 'invalidated',
  raycasting: 'hovered',
  'building geometry': 'appended',
}
/** What new objects cost later on. It goes with them if making them takes this long, beside all of it. */
const SEQUELS: (EngineJob | undefined)[] = ['looking up programs', "React's rendering"]
const LEAST_MAKING_SHARE = 0.1
/** Counts this near are of things that are made together. */
const LIKE_COUNTS = 0.1

/** The same charge, at the line of the habit that causes it, if it has one. */
export function withHabitsLine<Each extends Pick<Charge, 'causes' | 'stack'>>(
  charge: Each,
  { habits = [] }: Setting,
): Each & Pick<Charge, 'habits'> {
  const kind = HABIT_OF_JOB[charge.causes[0]?.job as EngineJob]
  const habit = habits.find((each) => each.kind === kind && each.stack.length > 0)
  // The app's own call of a raycast says more than a handler that may have no part in it.
  if (!habit || (kind === 'hovered' && charge.stack.length > 0)) return charge
  return { ...charge, stack: habit.stack, habits: [habit] }
}

/** The same for all of a typical frame's. Objects that one function makes anew become one charge, with all that follows from them. */
export function withHabits(typical: TypicalCharge[], setting: Setting): TypicalCharge[] {
  const made = (setting.habits ?? []).filter(({ kind }) => kind === 'made')
  let charges = typical.map((charge) => withHabitsLine(charge, setting))
  const lookUps = charges.find(({ habits }) => habits?.[0].kind === 'invalidated')
  const garbage = charges.find(({ kind }) => kind === 'garbage-collection')
  // Each look-up builds a long key.
  if (lookUps && garbage && lookUps.ns > garbage.ns)
    charges = [
      ...charges.filter((each) => each !== lookUps && each !== garbage),
      { ...lookUps, ns: lookUps.ns + garbage.ns, parts: [garbage] },
    ]
  for (const { stack, count } of made.filter(({ stack }) => stack.length > 0)) {
    const [at] = stack
    const isOfMaker = ({ kind, causes, stack: [frame], habits }: Charge) =>
      !habits &&
      (kind === 'upload'
        ? isSameLine(frame, at)
        : causes[0]?.job === 'making objects' && isSameFunction(frame, at))
    const own = charges.filter(isOfMaker)
    if (own.length === 0) continue
    const sequels = charges.filter(
      ({ kind, causes, habits }) =>
        !habits && (kind === 'garbage-collection' || SEQUELS.includes(causes[0]?.job)),
    )
    const [ownNs, sequelsNs] = [own, sequels].map((some) => sum(some.map(({ ns }) => ns)))
    const parts = [...own, ...(ownNs >= (ownNs + sequelsNs) * LEAST_MAKING_SHARE ? sequels : [])]
    // A library may make a part of each, as react-three-fiber does an element's mesh.
    const habits = made.filter((other) =>
      other.stack.length > 0
        ? isSameFunction(other.stack[0], at)
        : Math.abs(other.count / count - 1) <= LIKE_COUNTS,
    )
    const subject = at.function ?? `an unnamed function of ${at.file}`
    const ns = sum(parts.map((part) => part.ns))
    const whole = {
      ...own[0],
      kind: 'script' as const,
      subject,
      stack,
      ns,
      bytes: 0,
      habits,
      parts,
      presence: 1,
    }
    charges = [...charges.filter((charge) => !parts.includes(charge)), whole]
  }
  return charges
}

export function isSameLine(a: StackFrame | undefined, b: StackFrame | undefined): boolean {
  return a !== undefined && a.file === b?.file && a.line === b.line
}

/** A sample has only the line on which its function begins, and may lack its class. */
export function isSameFunction(a: StackFrame | undefined, b: StackFrame): boolean {
  const nameOf = (frame: StackFrame) => frame.function?.split('.').at(-1)
  return a?.file === b.file && nameOf(a) === nameOf(b)
}
