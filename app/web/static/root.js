// The sub-path that a proxy serves this site under, such as "/arena", or nothing.
// This file is at ROOT/static/VERSION/.

export const ROOT = new URL("../..", import.meta.url).pathname.slice(0, -1);
