// The order in which observers hear of a call. They nest: the earlier is notified before the call
// first, and after it last.

export const OBSERVER_ORDER = [
  /** Meets a context, and so puts all the others on it. */
  'discovery',
  /** Keeps from the page the extensions that only we asked for. */
  'hiding',
  /** Opens the scope in which the others count. */
  'scopes',
  /** Names a resource once the state has its size. That can be slow, and is no part of any stall. */
  'memory',
  'counts',
  'multiview',

  'glState',
  'compiles',
  /** Knows a new WebGPU pipeline by the time that `compiles` asks for it. */
  'gpuResources',
  /** These two time the call, and so come after all that would add to it. */
  'uploads',
  'waits',
  /** Answers the page's timer queries in the driver's place. */
  'queries',
  /** These two see a draw that has its scope already. */
  'drawCheck',
  'replay',
] as const

export type ObserverRole = (typeof OBSERVER_ORDER)[number]
