// What can be tried on a frozen frame. Each outcome appears under what was tried.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { ChangeFigures } from '../../ui/html/page/fixes.js'
import type { Request, TabState, Trial, TriedView } from '../messages.js'
import { Item } from './results.js'

const INDENT_PIXELS = 12

interface Props {
  state: TabState
  ask(request: Request): void
}

export function Tries({ state: { stage, scene, shader, tried }, ask }: Props): JSX.Element {
  const isBusy = stage !== 'frozen'
  const action = (label: string, request: Request) => (
    <button disabled={isBusy} onClick={() => ask(request)}>
      {label}
    </button>
  )
  const attempt = (label: string, trial: Trial) => action(label, { type: 'try', trial })
  const outcomeOf = (key: 'fix' | 'part', index: number) =>
    tried && Reflect.get(tried.trial, key) === index && <Outcome view={tried.outcome} />
  return (
    <>
      {scene!.fixes.length > 0 && (
        <section id="fixes">
          <h2>Suggested fixes</h2>
          <div class="card gist">
            {scene!.fixes.map((finding, fix) => (
              <Item finding={finding}>
                {attempt('Try it', { kind: 'fix', fix })}
                {outcomeOf('fix', fix)}
              </Item>
            ))}
          </div>
        </section>
      )}
      <section id="parts">
        <h2>Passes and materials</h2>
        <ol class="card rows">
          {scene!.parts.map(({ name, depth, share, isLeaf }, part) => (
            <li>
              <div class="row">
                <span title={name} style={{ paddingLeft: `${depth * INDENT_PIXELS}px` }}>
                  {name}
                </span>
                <small>{share}</small>
                {isLeaf && action('Shader', { type: 'readShader', part })}
                {attempt('Off', { kind: 'without', part })}
              </div>
              {shader?.part === part && (
                <Editor
                  source={shader.text}
                  submit={(text) => attempt('Try this shader', { kind: 'shader', part, text })}
                />
              )}
              {outcomeOf('part', part)}
            </li>
          ))}
        </ol>
      </section>
    </>
  )
}

function Editor({
  source,
  submit,
}: {
  source: string
  submit(text: string): JSX.Element
}): JSX.Element {
  const [text, setText] = useState(source)
  return (
    <div class="editor">
      <textarea
        aria-label="Fragment shader"
        spellcheck={false}
        wrap="off"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      {submit(text)}
    </div>
  )
}

function Outcome({ view }: { view: TriedView | null }): JSX.Element {
  return (
    <div class="tried" role="status" data-tone={view?.tone ?? 'plain'}>
      <b>{view?.headline ?? 'Measuring…'}</b>
      <p>{view?.detail}</p>
      {view?.pictures && <ChangeFigures pictures={view.pictures} />}
    </div>
  )
}
