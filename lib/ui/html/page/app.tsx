// The bar at the top, and the choice of what is under it.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { PageView } from '../view-types.js'
import { Comparison } from './comparison.js'
import { Recording } from './recording.js'
import { startOf, usePlace } from './place.js'

const SIDES = ['Base', 'Head']

interface Props {
  view: PageView
  saveProfile(index: number, fileName: string): Promise<void>
  /** Given where the report is not a file already. */
  saveHtml?(): Promise<void>
}

export function App({ view, saveProfile, saveHtml }: Props): JSX.Element {
  const { title, profiles, comparison } = view
  const [place, moves] = usePlace(view)
  const recordings = place.profile === null ? [] : profiles[place.profile].recordings
  const showRecording = (recording: number) =>
    moves.go({ ...startOf(view, place.profile), recording })
  const tab = (label: string, profile: number | null) => (
    <button
      aria-pressed={place.profile === profile}
      onClick={() => moves.go(startOf(view, profile))}
    >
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
          {saveHtml && (
            <SaveButton label="Save HTML" title="One file, to keep or send" save={saveHtml} />
          )}
          {profiles.map(({ fileName }, index) => (
            <SaveButton
              label={comparison ? `Save ${SIDES[index].toLowerCase()}` : 'Save speedscope file'}
              title="For speedscope, and for webgl-profiler's commands"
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
          onOpen={(inHead) => moves.go({ ...startOf(view, 1), ...inHead, section: 'scopes' })}
        />
      ) : recordings.length > 0 ? (
        <Recording
          key={`${place.profile} ${place.recording}`}
          view={recordings[place.recording]}
          {...{ place, moves, showRecording }}
        />
      ) : (
        <main>
          <h1>Nothing was captured</h1>
        </main>
      )}
    </>
  )
}

interface SaveProps {
  label: string
  title: string
  save(): Promise<void>
}

function SaveButton({ label, title, save }: SaveProps): JSX.Element {
  const [state, setState] = useState('')
  const onClick = () => {
    setState('Saving…')
    save().then(
      () => setState(''),
      (error: Error) => setState(`Not saved: ${error.message}`),
    )
  }
  return (
    <button title={title} onClick={onClick}>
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
