// Telling apart projects of one name, wherever only the name would show.

import { words } from "./dom.js";
import { keptReply } from "./keeping.js";
import { distinction } from "./wording.js";

/** By the last list of projects that this phone saw. Nothing for a name that only one has. */
export function namesakeLine(project) {
  const projects = keptReply("v1/projects")?.reply.projects ?? [];
  const listed = projects.find(({ id }) => id === project?.id);
  const which = listed && distinction(listed, projects);
  return which ? words("p.which.fine.quiet.elided", which) : null;
}
