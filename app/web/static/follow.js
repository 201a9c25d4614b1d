// Follows a stream of events.

// An open stream takes one of the browser's six connections, so a hidden tab gives its own up.
export function follow(address, onEvent, onConnection = () => {}) {
  let source, retry;
  const pause = () => (source?.close(), clearTimeout(retry));
  const connect = () => {
    pause();
    if (document.hidden) return;
    source = new EventSource(address);
    source.onopen = () => onConnection(true);
    source.onmessage = (event) => onEvent(JSON.parse(event.data));
    source.onerror = () => {
      onConnection(false);
      pause();
      retry = setTimeout(connect, 3000);
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  return () => (pause(), document.removeEventListener("visibilitychange", connect));
}
