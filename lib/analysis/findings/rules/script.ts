import type { EngineJob } from '../../../model/jobs.js'
import { stallTitle } from '../../../model/stalls.js'
import type { Habit } from '../../../model/thread.js'
import type { Charge } from '../charges.js'
import {
  counted,
  forEngine,
  formatNs,
  listed,
  type Rule,
  type Setting,
  type Wording,
} from './rule.js'

const OF_OWN_FUNCTION = {
  'slow frames':
    'Spread this work over several frames, do it while loading, or move it to a worker.',
  loading: 'Do this work ahead of time, after the first frame, or in a worker.',
  'every frame': 'Do less of this work in each frame, or move it to a worker.',
}
const OF_HANDLER =
  'Only note the event there, and do this work once in a frame, or when the input has come to rest.'
const CONTINUOUS_EVENT = /move$|^(wheel|scroll|resize|input)$/
const OF_NEW_OBJECTS = {
  'slow frames':
    'It costs most for what is new: add objects while loading, or a few in each frame.',
  loading: 'It costs most for what is new: put fewer objects and materials in the first view.',
}
/** These grow with the scene, and stall a frame only when that does. */
const PER_OBJECT_JOBS: EngineJob[] = [
  'setting up draws',
  'updating matrices',
  'culling and sorting',
  'looking up programs',
]

const MERGE = 'It grows with the number of objects: merge them, or use instancing.'
/** The advice for any engine, and for those that have a way of their own. */
const OF_JOB: Record<Exclude<EngineJob, 'WebAssembly'>, [string, Record<string, string>?]> = {
  raycasting: [
    'Test fewer and simpler shapes, and at most once in a frame.',
    {
      'three.js':
        'Raycast against a simple stand-in for each mesh, or give the meshes a tree with three-mesh-bvh.',
      'Babylon.js':
        'Set isPickable = false on what need not be hit, pick against simple stand-ins, or set scene.skipPointerMovePicking.',
      PixiJS:
        "Set eventMode = 'none' or interactiveChildren = false on what need not be hit, and give the rest a hitArea.",
    },
  ],
  'updating matrices': [
    'Keep fewer objects in the scene, or move fewer of them.',
    {
      'three.js':
        'Set matrixAutoUpdate = false on what stands still, and take what is hidden out of the scene.',
      'Babylon.js': 'Call freezeWorldMatrix() on what stands still.',
      PixiJS: 'Move a parent in place of its children, or put them in a ParticleContainer.',
    },
  ],
  'culling and sorting': [
    'It grows with the number of objects: merge them, or hide whole groups.',
    {
      'three.js':
        'It grows with the number of objects: merge them, use instancing, or set visible = false on whole groups.',
      'Babylon.js':
        'It grows with the number of meshes: use thin instances, or scene.freezeActiveMeshes() while the view is still.',
    },
  ],
  animation: [
    'Animate fewer bones and tracks, and update what is far away or out of view less often.',
  ],
  'looking up programs': [
    "Keep each material's settings the same from frame to frame.",
    {
      'three.js':
        "Keep the lights and each material's settings the same from frame to frame, and share no material between skinned, instanced and plain meshes.",
      'Babylon.js': 'Call freeze() on the materials that stay the same.',
    },
  ],
  'building geometry': [
    'Build each shape once, and move or scale it in place of building it again.',
  ],
  'laying out text': ['Change a text only when its content does, or use a bitmap font.'],
  'making objects': ['Make them once, and keep them in a pool.'],
  "React's rendering": [
    'Set no state while animating: change the object through a ref, as in useFrame.',
  ],
  'setting up draws': [
    'It grows with the number of things that are drawn: show fewer objects or layers at a time.',
    { 'three.js': MERGE, 'Babylon.js': MERGE, PlayCanvas: MERGE },
  ],
}
const OF_HABIT: Record<Habit['kind'], string> = {
  made: 'Make them once, and change the ones that you have.',
  invalidated:
    "Don't set needsUpdate there. It is for a change of the shader's text or defines, and no uniform, colour or texture needs it.",
  appended: 'Call clear() before you draw into it again, or draw it once and only move it.',
  hovered:
    'Put the handler on a simple, invisible stand-in, or give the meshes raycast={meshBounds} or a <Bvh>. onClick alone needs no raycast at each move.',
}
const SEQUELS: Record<string, string | undefined> = {
  upload: 'the uploads',
  'garbage-collection': 'the garbage',
  'looking up programs': 'the look-ups of programs',
  "React's rendering": "React's rendering",
}
const IN_REACT =
  'Make them once, with useMemo or outside the component, and animate through a ref in place of state.'
const BY_ENGINE =
  'three.js sets needsUpdate itself for a transparent, double-sided material: set forceSinglePass = true on those.'

export const script: Rule = (charge, when, setting) => {
  const {
    causes: [cause],
    subject,
    habits: [habit] = [],
    ns,
    calls,
  } = charge
  if (habit?.kind === 'made') return remade(charge)
  const { callees = [], call, job, event, stack } = cause
  const isJob = job === subject
  const caller = stack[isJob ? 0 : 1]?.function
  const advice = habit
    ? habit.isByEngine
      ? BY_ENGINE
      : OF_HABIT[habit.kind]
    : adviceFor(charge, when, setting)
  return {
    what: job && !isJob ? `${job} in ${subject}` : stallTitle(cause),
    // The engine's own loop runs it, so the nearest line is the one that made the engine.
    stack: isJob && charge.stack.length === 0 && !event ? setting.scene?.contextAt : undefined,
    remarks: [
      event &&
        (when === 'every frame' ? `${formatNs(ns / calls)} on each ${event}` : `on ${event}`),
      charge.parts && 'with its garbage',
      callees.length > 0 && `mostly in ${callees.join(' and ')}`,
      habit ? because(habit) : caller ? `called from ${caller}` : call && `run by ${call}`,
    ],
    advice: call ? `${advice} The record command names the function inside it.` : advice,
  }
}

export function because({ kind, noun, count, stack: [at], isByEngine }: Habit): string {
  const who = isByEngine ? 'the engine' : (at.function ?? 'this line')
  const things = counted(Math.max(Math.round(count), 1), noun)
  if (kind === 'hovered') return `for ${things} with a handler for hovering`
  return kind === 'invalidated'
    ? `as ${who} sets needsUpdate on ${things} in each frame`
    : `as ${who} adds to a ${noun} that is never cleared`
}

export function habitAdvice({ kind }: Habit): string {
  return OF_HABIT[kind]
}

function adviceFor(
  { causes: [{ job, event = '' }] }: Charge,
  when: Parameters<Rule>[1],
  setting: Setting,
): string {
  if (!job || job === 'WebAssembly')
    return CONTINUOUS_EVENT.test(event) ? OF_HANDLER : OF_OWN_FUNCTION[when]
  if (when !== 'every frame' && PER_OBJECT_JOBS.includes(job)) return OF_NEW_OBJECTS[when]
  const [advice, byEngine = {}] = OF_JOB[job]
  return forEngine(setting, byEngine) ?? advice
}

function remade({ subject, habits = [], parts = [] }: Charge): Wording {
  const counts = new Map<string, number>()
  for (const { noun, count } of habits) counts.set(noun, (counts.get(noun) ?? 0) + count)
  const things = [...counts]
    .sort()
    .map(([noun, count]) => counted(Math.max(Math.round(count), 1), noun))
  const isInReact = parts.some(({ causes }) => causes[0].job === "React's rendering")
  const sequels = new Set(parts.flatMap(({ kind, causes }) => SEQUELS[causes[0].job ?? kind] ?? []))
  return {
    what: `${subject} makes ${listed(things)} anew`,
    remarks: [sequels.size > 0 && `together with ${listed([...sequels])}`],
    advice: isInReact ? IN_REACT : OF_HABIT.made,
  }
}
