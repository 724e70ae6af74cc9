// The build puts `marionet/engine` here, as core.mjs.
export * from 'marionet/engine';
