// Gives the recordings of a page that is still open their pictures.

import type { PictureOrder, PictureResult } from '../../page/agent/pictures.js'
import { AGENT } from '../../page/agent/protocol.js'
import { isImage } from '../../files/speedscope/saved-pictures.js'
import { MAX_PICTURE_CHARACTERS, type Pictures } from '../../model/pictures.js'
import type { Recording } from '../../model/recording.js'
import type { CapturedContext } from '../captured-context.js'
import type { Realm } from '../driver.js'
import { patienceMs, repeatUntil } from '../extra-frames.js'
import { isQuiet } from '../progress.js'
import { waitAtMost } from '../wait-at-most.js'
import { HtmlNotHidden, takeScreenshot } from './screenshot.js'
import { chooseSubjects, slowestFirst, type Choice } from './subjects.js'

const USUAL_TIMEOUT_MS = 30_000
/** Of the time that the page has to answer. The rest is for making the images. */
const FRAMES_TIME_SHARE = 1 / 3
const MAX_FRAMES = 12
const MAX_NAMES_IN_NOTE = 3
const MAX_NAME_CHARACTERS = 200
const NO_CANVAS = 'No canvas was in sight, so the page has no picture.' as const
const NOT_HIDDEN =
  "The page's HTML could not all be hidden, and may be private, so the page has no picture." as const
const NO_FRAME =
  'The page drew nothing after the recording, so its passes and scopes have no pictures.'

export interface Recorded {
  recording: Recording
  context: CapturedContext
}

export interface PictureOptions {
  /** Something is about to make a resting page draw. */
  isDriven?: boolean
  /** Makes a resting page draw. It is called again and again, and only after the page's own picture. */
  nudge?: () => Promise<unknown>
  timeoutMs?: number
}

interface Outcome {
  choice: Choice
  pictures: Pictures
  result: PictureResult['outcomes'][number]
}

/**
 * Call once the contexts have stopped, and their recordings are made. The first of those gets the
 * picture of the canvases in `realms`. It never rejects: what goes wrong is in the pictures' notes.
 */
export async function takePictures(
  recorded: Recorded[],
  realms: Realm[],
  { isDriven = false, nudge, timeoutMs = USUAL_TIMEOUT_MS }: PictureOptions = {},
): Promise<void> {
  if (recorded.length === 0) return
  const all = recorded.map((): Pictures => ({ scopes: [], notes: [] }))
  // The browser may refuse one while it has no frame to show.
  const shoot = async () => (await takeScreenshot(realms, timeoutMs)) ?? NO_CANVAS
  const whyNone = (error: unknown) => (error instanceof HtmlNotHidden ? NOT_HIDDEN : undefined)
  const shooting = waitAtMost(timeoutMs, shoot().catch(shoot).catch(whyNone))
  const wasQuiet = recorded.map(({ context }) => isQuiet(context))
  const isNudged = nudge !== undefined && wasQuiet.includes(true)
  // First, or a frame meter in the page would show what the other pictures cost. Actions won't wait.
  if (isNudged || !isDriven) await shooting
  const asking = Promise.all(
    recorded.map((each, index) =>
      ask(each, all[index], timeoutMs, isDriven || isNudged, wasQuiet[index]),
    ),
  )
  if (isNudged) await repeatUntil(asking, nudge)
  const [screenshot, outcomes] = await Promise.all([shooting, asking])
  if (typeof screenshot === 'string') all[0].notes.push(screenshot)
  else if (isImage(screenshot?.image)) all[0].page = screenshot.image
  else all[0].notes.push('The browser gave no screenshot of the page.')
  keep(outcomes.flat(), MAX_PICTURE_CHARACTERS - (all[0].page?.base64.length ?? 0))
  recorded.forEach(({ recording }, index) => (recording.facts!.pictures = all[index]))
}

async function ask(
  { recording, context }: Recorded,
  pictures: Pictures,
  timeoutMs: number,
  isDriven: boolean,
  wasQuiet: boolean,
): Promise<Outcome[]> {
  const asking = async (): Promise<Outcome[]> => {
    const { chosen, notes } = chooseSubjects(recording)
    if (chosen.length === 0) return (pictures.notes.push(...notes), [])
    const order = JSON.stringify(orderFor(context, chosen, timeoutMs * FRAMES_TIME_SHARE, isDriven))
    const call = `globalThis.${AGENT}?.takePictures(${context.status.id}, ${order})`
    const mayDraw = !context.isGone && (isDriven || !wasQuiet)
    const answer = mayDraw && ((await context.realm.evaluate(call)) as PictureResult | undefined)
    if (!answer || answer.frames === 0) return (pictures.notes.push(NO_FRAME), [])
    pictures.notes.push(...notes)
    return chosen.map((choice, index) => ({ choice, pictures, result: answer.outcomes[index] }))
  }
  const outcomes = await waitAtMost(timeoutMs, asking())
  if (!outcomes) pictures.notes.push("The page didn't answer when it was asked for pictures.")
  return outcomes ?? []
}

function orderFor(
  { status, paths }: CapturedContext,
  chosen: Choice[],
  limitMs: number,
  isDriven: boolean,
): PictureOrder {
  // Each is given the time for two of its turns, unless it is too rare to be waited for.
  const waits = chosen.map(({ presence }) => Math.ceil(2 / presence))
  const { api, engines } = status
  return {
    subjects: chosen.map(({ path, kind }) => ({
      path: paths?.toPage(path) ?? path,
      kind,
    })),
    isOffscreenFlipped: engines.join() === (api === 'webgl' ? 'PixiJS' : 'Babylon.js'),
    maxFrames: Math.max(2, ...waits.filter((frames) => frames <= MAX_FRAMES)),
    patienceMs: patienceMs(status, isDriven),
    limitMs,
  }
}

/** The slowest first, while there is room. The others get a note for each reason. */
function keep(outcomes: Outcome[], roomCharacters: number): void {
  const missing = new Map<Pictures, Map<string, Choice[]>>()
  for (const { choice, pictures, result } of outcomes.sort((a, b) =>
    slowestFirst(a.choice, b.choice),
  )) {
    const isPicture = typeof result === 'object' && isImage(result?.image)
    if (isPicture && result!.image.base64.length <= roomCharacters) {
      roomCharacters -= result!.image.base64.length
      pictures.scopes.push({ path: choice.path, kind: choice.kind, ...result! })
      continue
    }
    const reason = isPicture
      ? 'the room for pictures ran out'
      : typeof result === 'string'
        ? result
        : "it wasn't drawn again after the recording"
    const byReason = missing.get(pictures) ?? new Map<string, Choice[]>()
    missing.set(pictures, byReason.set(reason, [...(byReason.get(reason) ?? []), choice]))
  }
  for (const [{ notes }, byReason] of missing) {
    for (const [reason, choices] of byReason)
      notes.push(`No picture of ${listed(choices)}: ${reason}.`)
  }
}

function listed(choices: Choice[]): string {
  const names = choices.slice(0, MAX_NAMES_IN_NOTE).map(
    ({ path }) =>
      `"${path
        .slice(path.length > 1 ? 1 : 0)
        .join(' > ')
        .slice(0, MAX_NAME_CHARACTERS)}"`,
  )
  const more = choices.length - names.length
  const last = more > 0 ? `${more} more` : names.pop()
  return names.length > 0 ? `${names.join(', ')} or ${last}` : last!
}
