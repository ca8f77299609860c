// Where the reader is in the report. It is kept in the address, so that Back, a reload and a link all work.

import { useEffect, useRef, useState } from 'preact/hooks'
import type { PageView } from '../view-types.js'

/** Browsers refuse an address that changes too often, as it would while the timeline is dragged. */
const ADDRESS_DELAY_MS = 150
/** In a frame, the history is that of the page around it. */
const HAS_HISTORY = window === top

export interface Place {
  /** Null for the comparison. */
  profile: number | null
  recording: number
  /** The id of a section, or empty for the top. */
  section: string
  /** A frame's number. */
  frame?: number
  scope?: number
  /** Its section has yet to be brought into view. */
  isArriving?: boolean
}

export interface Moves {
  /** Follows a link, which Back undoes. */
  go(part: Partial<Place>): void
  /** Changes what is selected, in place. */
  stay(part: Partial<Place>): void
}

export function startOf({ profiles }: PageView, profile: number | null): Place {
  const recording = profile === null ? 0 : profiles[profile].firstRecording
  return { profile, recording, section: '', frame: undefined, scope: undefined }
}

export function usePlace(view: PageView): [Place, Moves] {
  const first = startOf(view, view.comparison ? null : 0)
  const [place, setPlace] = useState<Place>(() => ({ ...read(view, first), isArriving: true }))
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined)
  const latest = useRef(place)
  const show = (next: Place) => setPlace((latest.current = next))
  const rewrite = () => {
    clearTimeout(timer.current)
    if (HAS_HISTORY) history.replaceState('ours', '', addressOf(latest.current, view))
  }

  useEffect(() => {
    if (!HAS_HISTORY) return
    history.replaceState('ours', '')
    const onPopState = ({ state }: PopStateEvent) => {
      clearTimeout(timer.current)
      // An address that was typed, such as #memory, stays in the same recording.
      show(state ? read(view, first) : { ...read(view, latest.current), isArriving: true })
      if (!state) rewrite()
    }
    addEventListener('popstate', onPopState)
    return () => removeEventListener('popstate', onPopState)
  }, [])

  const go = (part: Partial<Place>) => {
    rewrite()
    show({ ...latest.current, ...part, isArriving: true })
    if (HAS_HISTORY) history.pushState('ours', '', addressOf(latest.current, view))
  }
  const stay = (part: Partial<Place>) => {
    show({ ...latest.current, ...part, isArriving: false })
    clearTimeout(timer.current)
    timer.current = setTimeout(rewrite, ADDRESS_DELAY_MS)
  }
  return [place, { go, stay }]
}

/** Such as `#frames&recording=1&frame=50`. */
function addressOf({ profile, recording, section, frame, scope }: Place, view: PageView): string {
  const numbers = {
    profile: view.comparison ? profile : undefined,
    recording: recording === startOf(view, profile).recording ? undefined : recording,
    frame,
    scope,
  }
  const pairs = Object.entries(numbers).filter(([, value]) => typeof value === 'number')
  return `#${[section, ...pairs.map((pair) => pair.join('='))].join('&')}`
}

/** What the address lacks, or this file doesn't have, is as in `fallback`. */
function read(view: PageView, fallback: Place): Place {
  const [section, ...pairs] = location.hash.slice(1).split('&')
  const values = new URLSearchParams(pairs.join('&'))
  const numberOf = (name: string, count: number = Infinity) => {
    const value = /^\d+$/.test(values.get(name) ?? '') ? Number(values.get(name)) : Infinity
    return value < count ? value : undefined
  }
  const profile = numberOf('profile', view.profiles.length) ?? fallback.profile
  const start = profile === fallback.profile ? fallback : startOf(view, profile)
  const recordings = profile === null ? [] : view.profiles[profile].recordings
  const recording = numberOf('recording', recordings.length) ?? start.recording
  const scope = numberOf('scope', recordings[recording]?.scopes.length ?? 0)
  return { profile, recording, section, frame: numberOf('frame'), scope }
}
