// The side panel of one tab.

import { type JSX, render } from 'preact'
import '../../ui/html/page/styles/index.css'
import type { Request, TabState } from '../messages.js'
import './panel.css'
import { Recent, Result } from './results.js'
import { Tries } from './tries.js'
import { useTab } from './use-tab.js'

const STARTS: [label: string, hint: string, Request][] = [
  [
    'Record',
    'The page as it is now. Stop once you have seen the problem.',
    { type: 'record', reloads: false },
  ],
  [
    'Reload and record',
    'Adds the loading, all memory, and the lines that made each thing.',
    { type: 'record', reloads: true },
  ],
  [
    'Find fixes',
    'Freezes the frame, and measures what each change would save.',
    { type: 'findFixes' },
  ],
]
const STOP: Request = { type: 'stop' }
const CANCEL: [string, Request] = ['Cancel', { type: 'cancel' }]
/** Each stage's heading and buttons, of which the first is the main one. */
const STAGES: Record<Exclude<TabState['stage'], 'idle'>, [string, ...[string, Request][]]> = {
  starting: ['Starting', CANCEL],
  recording: ['Recording', ['Stop', STOP], CANCEL],
  finishing: ['Finishing', ['Skip', CANCEL[1]]],
  searching: ['Finding fixes', ['Skip', STOP], CANCEL],
  frozen: ['The frame is frozen', ['Resume', { type: 'resume' }]],
  trying: ['Trying it', CANCEL],
}

function Panel({ tabId }: { tabId: number }): JSX.Element | null {
  const [state, ask] = useTab(tabId)
  // The second of a double click would land on the button that has taken the first one's place.
  const asking = (request: Request) => (event: MouseEvent) => event.detail < 2 && ask(request)
  if (!state) return null
  const { stage, progress, problem, result, scene, isAttached } = state
  const [heading, ...actions] = stage === 'idle' ? [] : STAGES[stage]
  return (
    <main class="panel" data-stage={stage}>
      {stage === 'idle' ? (
        <div class={result ? 'starts brief' : 'starts'}>
          {STARTS.map(([label, hint, request]) => (
            <button title={hint} onClick={asking(request)}>
              <b>{label}</b>
              <small>{hint}</small>
            </button>
          ))}
        </div>
      ) : (
        <div class="card status">
          <p role="status">
            <b>{heading}</b>
            <small>{progress}</small>
          </p>
          {actions.map(([label, request]) => (
            <button
              key={label}
              class={request.type === 'cancel' ? undefined : 'main'}
              onClick={asking(request)}
            >
              {label}
            </button>
          ))}
        </div>
      )}
      {problem && (
        <p class="warning" role="alert">
          {problem}
        </p>
      )}
      {result && <Result result={result} isBrief={scene !== null} />}
      {scene && <Tries {...{ state, ask }} />}
      {stage === 'idle' && <Recent />}
      {stage === 'idle' && isAttached && (
        <small>
          Still attached, so the next question starts at once.{' '}
          <button class="link" onClick={() => ask(CANCEL[1])}>
            Let go of the tab
          </button>
        </small>
      )}
    </main>
  )
}

render(<Panel tabId={Number(new URLSearchParams(location.search).get('tab'))} />, document.body)
