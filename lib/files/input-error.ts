/** The input is at fault, and the message is all that the user needs. */
export class InputError extends Error {}
