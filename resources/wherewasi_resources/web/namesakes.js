// Telling apart projects of one name, wherever only the name would show.

import { words } from "./dom.js";
import { keptReply } from "./keeping.js";
import { distinction } from "./wording.js";

const listedProjects = () => keptReply("v1/projects")?.reply.projects ?? [];

/** A project with its branches, from the last list that this phone saw. */
export const listedProject = (id) => listedProjects().find((each) => each.id === id);

/** Nothing for a name that only one project has. */
export function namesakeLine(project) {
  const listed = listedProject(project?.id);
  const which = listed && distinction(listed, listedProjects());
  return which ? words("p.which.fine.quiet.elided", which) : null;
}
