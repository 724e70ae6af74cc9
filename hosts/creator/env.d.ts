// The editor writes these declarations into each project, and `@cocos/creator-types` lacks them.
declare module 'cc/env' {
  export const EDITOR: boolean;
  export const EDITOR_NOT_IN_PREVIEW: boolean;
  export const NATIVE: boolean;
}
