// Keeps a student's progress in a cookie, in the form that course/progress.py reads. Another tab may have written
// to the cookie since this one read it, so only what this tab has changed is written, and the server is told the rest.
const A_YEAR = 365 * 24 * 3600;
const NOT_RUN = "_";

function read(written) {
  const entries = [...written.matchAll(/([0-9a-f]{6})\.(\d+)\.(\w*)/g)];
  return new Map(entries.map(([, lesson, step, marks]) => [lesson, { step, marks }]));
}

function merged(stored, before, now) {
  const length = Math.max(stored.marks.length, now.marks.length);
  const marks = Array.from({ length }, (_, step) => {
    const [kept, old, mark] = [stored, before, now].map((place) => place.marks[step] ?? NOT_RUN);
    return mark === old ? kept : mark;
  });
  return { step: now.step === before.step ? stored.step : now.step, marks: marks.join("").replace(/_+$/, "") };
}

function cookieNamed(name) {
  const cookie = document.cookie.split("; ").find((one) => one.startsWith(`${name}=`));
  return cookie?.slice(name.length + 1) ?? "";
}

function keep(data) {
  const last = window.textclsCourse;
  const before = read(last?.atFirst === data.atFirst ? last.now : data.atFirst);
  const stored = read(cookieNamed(data.cookie));
  const untouched = { step: "0", marks: "" };
  const here = read(data.now);
  for (const [lesson, now] of here) {
    stored.set(lesson, merged(stored.get(lesson) ?? now, before.get(lesson) ?? untouched, now));
  }
  const latest = [...here.keys()].at(-1);
  if (latest && data.now !== (last?.now ?? data.atFirst)) {
    const place = stored.get(latest);
    stored.delete(latest); // the lesson that was used last goes last
    stored.set(latest, place);
  }
  const entries = [...stored].map(([lesson, { step, marks }]) => `${lesson}.${step}.${marks}`);
  document.cookie = `${data.cookie}=${entries.slice(-data.most).join("-")}; max-age=${A_YEAR}; path=/; SameSite=Lax`;
  window.textclsCourse = data;
}

export default function ({ data, setStateValue }) {
  function catchUp() {
    const stored = cookieNamed(data.cookie);
    const pair = `${stored} ${data.now}`;
    if (document.hidden || stored === data.now || pair === window.textclsCaughtUp) return;
    window.textclsCaughtUp = pair;
    setStateValue("news", { id: String(Math.random()), stored, over: data.now });
  }

  keep(data);
  catchUp();
  window.textclsReturning?.abort();
  const listening = new AbortController();
  window.textclsReturning = listening;
  const { signal } = listening;
  window.addEventListener("focus", catchUp, { signal });
  document.addEventListener("visibilitychange", catchUp, { signal });
  return () => listening.abort();
}
