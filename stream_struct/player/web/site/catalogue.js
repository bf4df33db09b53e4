/** @file The site's recordings and lessons. Each file of `site/catalogue.py` is fetched when it is chosen. */

import { followLink, missingReading } from "../hosts/contents.js";

/** @import { Query } from "../address.js" */
/** @import { Contents } from "../hosts/contents.js" */
/** @import { Opened } from "../hosts/serverless.js" */

/**
 * @typedef {object} Listing Written by `site/page.py`.
 * @property {Query} opening The place of the first screen.
 * @property {{heading: string, recordings: {name: string, title: string, label: string | null,
 *   file: string}[]}[]} groups
 * @property {{name: string, title: string, lessons: string[], link: Query, file: string}[]} tours
 * @property {[kind: string, origin: string][]} kindsOfInput
 * @property {number} mostBytes The limit on the size of a file.
 * @property {string} engine The path of its manifest.
 * @property {string} licences
 */

/** @typedef {Listing & Pick<Contents, "rules" | "carriedOver" | "momentForms">} Site */

/** @typedef {(name: string, keywords: Record<string, unknown>) => Promise<any>} Read Calls a function of `site/reading.py`. */

/** @param {string} file */
async function fetchContents(file) {
  const response = await fetch(file).catch(() => null);
  if (response?.status === 404) {
    const message =
      "A file of this site is missing. If the site has been updated, reload the page.";
    throw Object.assign(new Error(message), { needsReload: true });
  }
  const contents = response?.ok ? await response.json().catch(() => null) : null;
  if (contents) return contents;
  const message = "This could not be loaded. Check the connection, and try again.";
  throw Object.assign(new Error(message), { canRetry: true });
}

/**
 * Return the lesson or recording that a query names, or else the first screen's.
 * @param {Site} site
 * @param {Query} query
 * @returns {{place: Query, file: string, problems: string[]}}
 */
export function findEntry({ groups, tours, opening }, query) {
  /** @type {string[]} */
  const problems = [];
  /** @type {(name: string, reason: string) => void} */
  const ignore = (name, reason) => {
    if (name in query)
      problems.push(`The link's ${name}=${query[name].slice(0, 60)} is ignored: ${reason}.`);
  };
  const recordings = groups.flatMap((group) => group.recordings);
  const recording = recordings.find(({ name }) => name === query.recording);
  const named = tours.find(({ name }) => name === query.tour);
  const tour = named ?? tours.at(0);
  const hasLesson = tour?.lessons.some((_, index) => `${index + 1}` === query.lesson);
  const tourNames = tours.map(({ name }) => name).filter(Boolean);

  if (!recording)
    ignore("recording", `use one of ${recordings.map(({ name }) => name).join(", ")}`);
  if (!named)
    ignore("tour", tourNames.length ? `use one of ${tourNames.join(", ")}` : "leave it out");
  if (!hasLesson)
    ignore("lesson", tour ? `use 1 to ${tour.lessons.length}` : "this site has no lessons");

  if (tour && (hasLesson || (!recording && (named || "lesson" in opening)))) {
    const place = { ...tour.link, lesson: hasLesson ? query.lesson : "1" };
    return { place, file: tour.file, problems };
  }
  const { name, file } = recording ?? recordings[0];
  return { place: { recording: name }, file, problems };
}

/** @param {(error: unknown) => void} onFailure Hears why a reading could not be measured. */
export function createCatalogue(onFailure) {
  /** @type {Map<string, Contents>} */
  const loaded = new Map();

  return {
    /**
     * @param {ReturnType<typeof findEntry>} entry
     * @param {Query} query
     * @param {Read} read
     * @returns {Promise<Opened>}
     */
    async open({ place, file, problems }, { recording: _, lesson: __, ...settings }, read) {
      /** @type {Contents} */
      const contents = loaded.get(file) ?? (await fetchContents(file));
      loaded.set(file, contents);
      const query = place.lesson ? { ...settings, lesson: place.lesson } : settings;
      const missing = missingReading(contents, query);
      if (missing) {
        const { stream, reading } = missing;
        const recording = contents.recordings?.[stream.recording];
        await read("read_recording", { recording, reading }).then(
          (measured) => contents.streams.push({ ...stream, ...measured }),
          onFailure,
        );
      }
      const followed = followLink(contents, query, "it could not be measured here");
      const scene = { ...followed.scene, link: place, comparable: contents.rules.compare.options };
      return { scene, problems: [...problems, ...followed.problems] };
    },
  };
}
