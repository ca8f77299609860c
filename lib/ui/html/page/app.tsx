// The bar at the top, and the choice of what is under it.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { PageView } from '../view-types.js'
import { Comparison } from './comparison.js'
import { Recording } from './recording.js'
import { saveProfile } from './stored-data.js'

const SIDES = ['Base', 'Head']

interface Place {
  /** Null for the comparison. */
  profile: number | null
  recording: number
  scope?: number
}

export function App({ view }: { view: PageView }): JSX.Element {
  const { title, profiles, comparison } = view
  const startOf = (profile: number | null): Place => ({
    profile,
    recording: profile === null ? 0 : profiles[profile].firstRecording,
  })
  const [place, setPlace] = useState(startOf(comparison ? null : 0))
  const recordings = place.profile === null ? [] : profiles[place.profile].recordings
  const showRecording = (recording: number) => setPlace({ profile: place.profile, recording })
  const tab = (label: string, profile: number | null) => (
    <button aria-pressed={place.profile === profile} onClick={() => setPlace(startOf(profile))}>
      {label}
    </button>
  )
  return (
    <>
      <header class="bar">
        <div class="brand">
          <span class="logo" aria-hidden="true" />
          <span class="product">webgl-profiler</span>
          <span class="title">{title}</span>
        </div>
        {comparison && (
          <div class="segments">
            {tab('Comparison', null)}
            {SIDES.map(tab)}
          </div>
        )}
        {recordings.length > 1 && (
          <select
            aria-label="Recording"
            value={place.recording}
            onChange={({ currentTarget }) => showRecording(Number(currentTarget.value))}
          >
            {recordings.map(({ name }, index) => (
              <option value={index}>{name}</option>
            ))}
          </select>
        )}
        <div class="actions">
          {profiles.map(({ fileName }, index) => (
            <SaveButton
              label={comparison ? `Save ${SIDES[index].toLowerCase()}` : 'Save speedscope file'}
              save={() => saveProfile(index, fileName)}
            />
          ))}
          <button class="theme" aria-label="Switch between light and dark" onClick={switchTheme}>
            ◐
          </button>
        </div>
      </header>
      {place.profile === null ? (
        <Comparison
          view={comparison!}
          sides={profiles}
          onOpen={(inHead) => setPlace({ profile: 1, ...inHead })}
        />
      ) : recordings.length > 0 ? (
        <Recording
          key={`${place.profile} ${place.recording}`}
          view={recordings[place.recording]}
          showRecording={showRecording}
          firstScope={place.scope ?? null}
        />
      ) : (
        <main>
          <h1>Nothing was captured</h1>
        </main>
      )}
    </>
  )
}

function SaveButton({ label, save }: { label: string; save: () => Promise<void> }): JSX.Element {
  const [state, setState] = useState('')
  const onClick = () => {
    setState('Saving…')
    save().then(
      () => setState(''),
      (error: Error) => setState(`Not saved: ${error.message}`),
    )
  }
  return (
    <button title="For speedscope, and for webgl-profiler's commands" onClick={onClick}>
      {state || label}
    </button>
  )
}

function switchTheme(): void {
  const { style } = document.documentElement
  const isDark = style.colorScheme
    ? style.colorScheme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches
  style.colorScheme = isDark ? 'light' : 'dark'
}
