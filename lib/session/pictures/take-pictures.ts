// Gives the recordings of a page that is still open their pictures.

import { isImage } from '../../files/speedscope/saved-pictures.js'
import {
  LATE_PICTURE_CHARACTERS,
  MAX_PICTURE_CHARACTERS,
  type Pictures,
} from '../../model/pictures.js'
import type { Recording } from '../../model/recording.js'
import type { FixOrder } from '../../page/replay/frozen-frame.js'
import type { CapturedContext } from '../captured-context.js'
import type { Realm } from '../driver.js'
import { waitAtMost } from '../wait-at-most.js'
import { ScreenshotUnanswered } from './capture.js'
import { HtmlNotHidden, takeScreenshot } from './screenshot.js'
import { chooseSubjects, slowestFirst, type Choice } from './subjects.js'
import type { PictureOutcome } from '../../page/replay/pictures.js'
import { NO_FRAME, NOT_DRAWN } from '../../model/edits.js'
import { type RemoteFrame, faultOf } from '../replay/remote-frame.js'

const LEAST_AWAITED_PRESENCE = 1 / 6
const MAX_NAMES_IN_NOTE = 3
const MAX_NAME_CHARACTERS = 200
const NO_CANVAS = 'No canvas was in sight, so the page has no picture.' as const
const NOT_HIDDEN =
  "The page's HTML could not all be hidden, and may be private, so the page has no picture." as const
const AT_REST =
  'The page drew nothing after the recording, so its passes and scopes have no pictures.'

export interface Recorded {
  recording: Recording
  context: CapturedContext
}

export interface Frozen extends Recorded {
  frame: RemoteFrame
  /** What each of its recording's fixes does to that frame, once some have been found. */
  fixOrders?: FixOrder[]
}

interface Outcome {
  choice: Choice
  pictures: Pictures
  result: PictureOutcome
}

/** Gives the first recording the picture of the canvases in `realms`. It never rejects. */
export async function takePagePicture(
  [first]: Recorded[],
  realms: Realm[],
  timeoutMs: number,
): Promise<void> {
  const shoot = async () => (await takeScreenshot(realms, timeoutMs)) ?? NO_CANVAS
  // The browser may refuse one while it has no frame to show. Its silence has used up the time.
  const again = (error: unknown) => (error instanceof ScreenshotUnanswered ? undefined : shoot())
  const whyNone = (error: unknown) => (error instanceof HtmlNotHidden ? NOT_HIDDEN : undefined)
  const screenshot = await waitAtMost(timeoutMs, shoot().catch(again).catch(whyNone))
  const pictures = picturesOf(first)
  if (typeof screenshot === 'string') pictures.notes.push(screenshot)
  else if (isImage(screenshot?.image)) pictures.page = screenshot.image
  else pictures.notes.push('The browser gave no screenshot of the page.')
}

/** Gives each recording those of its passes and scopes. It never rejects: what goes wrong is in the pictures' notes. */
export async function takeScopePictures(frozen: Frozen[], timeoutMs: number): Promise<void> {
  const outcomes = await Promise.all(
    frozen.map(async (each) => {
      const pictures = picturesOf(each)
      const found = await waitAtMost(timeoutMs, ask(each, pictures))
      if (!found) pictures.notes.push("The page didn't answer when it was asked for pictures.")
      return found ?? []
    }),
  )
  const taken = LATE_PICTURE_CHARACTERS + (picturesOf(frozen[0]).page?.base64.length ?? 0)
  keep(outcomes.flat(), MAX_PICTURE_CHARACTERS - taken)
}

function picturesOf({ recording }: Recorded): Pictures {
  return (recording.facts!.pictures ??= { scopes: [], notes: [] })
}

async function ask({ recording, context, frame }: Frozen, pictures: Pictures): Promise<Outcome[]> {
  const { chosen, notes } = chooseSubjects(recording)
  const { api, engines } = context.status
  const isOffscreenFlipped = engines.join() === (api === 'webgl' ? 'PixiJS' : 'Babylon.js')
  const outcomes = chosen.map((choice): Outcome => ({ choice, pictures, result: null }))
  // No one frame may have them all. Those that are too rare to be waited for get only the first.
  for (let open = outcomes; open.length > 0;) {
    const subjects = open.map(({ choice: { path, kind } }) => ({
      path: context.paths?.toPage(path) ?? path,
      kind,
    }))
    const asking = frame
      .freeze(subjects.map(({ path }) => path))
      .then(() => frame.pictures({ subjects, isOffscreenFlipped }))
    const results = await asking.catch(faultOf)
    if (typeof results === 'string' && open === outcomes) {
      pictures.notes.push(
        results === NO_FRAME ? AT_REST : `The passes and scopes have no pictures, as ${results}.`,
      )
      return []
    }
    if (typeof results === 'string' || results.every((result) => result === null)) break
    open.forEach((outcome, index) => (outcome.result = results[index]))
    open = open.filter(
      ({ result, choice }) => result === null && choice.presence >= LEAST_AWAITED_PRESENCE,
    )
  }
  pictures.notes.push(...notes)
  return outcomes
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
        : NOT_DRAWN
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
