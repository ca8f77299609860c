// The build puts these in place of the agent's globals. They are taken before any of the page's
// script has run, so the agent keeps true time when the page's is held back or made up.

// Until its script has begun, a Chromium worker has none of them unless its class has been asked for.
Reflect.get(globalThis, 'WorkerGlobalScope')

const clock = globalThis.performance

export const performance = { now: clock.now.bind(clock), timeOrigin: clock.timeOrigin }
export const setTimeout = globalThis.setTimeout.bind(globalThis)
export const setInterval = globalThis.setInterval.bind(globalThis)

const { random } = globalThis.Math
export { random as 'Math.random' }
