// Names come from users' files, so they enter the page only as text nodes, never as HTML.

const bytes = atob(document.getElementById("data").textContent);
const packed = new Blob([new Uint8Array(bytes.length).map((_, at) => bytes.charCodeAt(at))]);
const data = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
const { candidates, evidence } = data;
const nodes = data.nodes.map(([type, id, name, literal, links]) => ({ type, id, name, literal, links }));
const narrow = matchMedia("(max-width: 50rem)");
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const span = (text, className = "") => element("span", { className }, text);
const whole = (number) => number.toLocaleString("en");
const figure = (number) => (number !== 0 && Math.abs(number) < 1e-3 ? number.toExponential(2) : number.toPrecision(3));
const percent = (share) => (share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`);
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const badges = (row) => row.flags.map((flag) => span(flag, "badge"));
const colour = (type) => data.colours[type];

// Python's templates: {0} for a node, {similarity} for a figure, and doubled braces for themselves.
function fill(template, value) {
  return template.split(/(\{\{|\}\}|\{\w+\})/).map((part, place) => {
    if (place % 2 === 0) return part;
    return part === "{{" || part === "}}" ? part[0] : value(part.slice(1, -1));
  });
}

const starts = [0];
for (const count of evidence.counts) starts.push(starts.at(-1) + count);

function chainsOf(pair) {
  const chains = [];
  for (let at = starts[pair]; at < starts[pair + 1]; at++) {
    const places = [candidates.drug[pair], evidence.first[at], evidence.second[at], candidates.disease[pair]];
    chains.push({
      shape: data.shapes[evidence.shape[at]],
      places: places.filter((place) => place >= 0),
      similarity: evidence.similarity[at],
      sources: data.sources[evidence.sources[at]],
    });
  }
  return chains;
}

function sentence(chain, tag = "span") {
  const name = (key) => element(tag, {}, nodes[chain.places[key]].name);
  return fill(chain.shape.template, (key) => (key === "similarity" ? chain.similarity : name(key)));
}

// The list

const searchable = nodes.map((node) => folded(`${node.name} ${node.id}`));
const rows = candidates.score.map((score, pair) => ({
  id: pair,
  rank: pair + 1,
  score,
  hitRate: candidates.hit_rate?.[pair],
  excess: candidates.excess?.[pair],
  flags: data.flags[candidates.flags[pair]],
}));

function alphabetical(places) {
  const collator = new Intl.Collator("en", { numeric: true });
  const sorted = [...new Set(places)].sort((a, b) => collator.compare(nodes[a].name, nodes[b].name));
  const order = new Map(sorted.map((place, position) => [place, position]));
  return places.map((place) => order.get(place));
}
for (const side of ["drug", "disease"]) {
  alphabetical(candidates[side]).forEach((position, pair) => (rows[pair][side] = position));
}

function column(title, field, content, options) {
  return {
    title,
    field,
    // Equal values stay in the order of rank, whichever way the column is sorted.
    sorter: (a, b, one, other, _, direction) =>
      (a.length ?? a) - (b.length ?? b) ||
      (one.getData().rank - other.getData().rank) * (direction === "asc" ? 1 : -1),
    formatter: (cell) => element("div", {}, ...[content(cell.getData())].flat()),
    // A button takes the keyboard's focus, and its click reaches the header.
    titleFormatter: () => (options.headerSort === false ? span(title) : element("button", { className: "plain" }, title)),
    variableHeight: true,
    ...options,
  };
}

function columns() {
  const wide = !narrow.matches;
  const number = (width) => (
    { width, hozAlign: "right", headerHozAlign: "right", headerSortStartingDir: "desc", cssClass: "number" }
  );
  const drug = (row) => [
    element("button", { className: "plain open", ariaHasPopup: "dialog" }, nodes[candidates.drug[row.id]].name),
    ...(wide ? [] : badges(row)),
  ];
  const reason = (row) => chainsOf(row.id).slice(0, 1).map((chain) => sentence(chain))[0] ?? data.noEvidence;
  return [
    wide && column("#", "rank", (row) => String(row.rank), { width: 16 + 10 * Math.max(3, `${rows.length}`.length) }),
    column("Drug", "drug", drug, { widthGrow: 3 }),
    column("Disease", "disease", (row) => nodes[candidates.disease[row.id]].name, { widthGrow: wide ? 3 : 2.5 }),
    column("Score", "score", (row) => figure(row.score), number(wide ? 100 : 78)),
    wide && candidates.hit_rate && column("Hit rate", "hitRate", (row) => percent(row.hitRate), number(104)),
    wide && candidates.excess && column("Excess", "excess", (row) => row.excess.toFixed(1), number(96)),
    wide && data.flags.some((flags) => flags.length) &&
      column("Flags", "flags", badges, { width: 118, headerSortStartingDir: "desc" }),
    wide && column("Best reason", "id", reason, { widthGrow: 5, headerSort: false, cssClass: "reason" }),
  ].filter(Boolean);
}

const table = new Tabulator("#candidates", {
  data: rows,
  columns: columns(),
  columnDefaults: { resizable: false },
  layout: "fitColumns",
  renderVertical: "basic",
  pagination: true,
  paginationSize: 20,
  keybindings: false,
  placeholder: "No candidate matches.",
});
table.on("rowClick", (_, row) => {
  // So that closing the dialog returns the focus to this row.
  row.getElement().querySelector("button").focus({ preventScroll: true });
  showPair(row.getData());
});
table.on("dataFiltered", (_, kept) => {
  const all = `${whole(rows.length)} candidate${rows.length === 1 ? "" : "s"}`;
  byId("count").textContent = kept.length === rows.length ? all : `${whole(kept.length)} of ${all}`;
});
narrow.addEventListener("change", () => table.setColumns(columns()));

byId("search").addEventListener("input", (event) => {
  const words = folded(event.target.value).split(/\s+/).filter(Boolean);
  const found = words.map((word) => ({
    nodes: searchable.map((text) => text.includes(word)),
    flags: data.flags.map((flags) => folded(flags.join(" ")).includes(word)),
  }));
  const { drug, disease, flags } = candidates;
  table.setFilter(({ id }) =>
    found.every((has) => has.nodes[drug[id]] || has.nodes[disease[id]] || has.flags[flags[id]]),
  );
});

// One pair's evidence

function showPair(row) {
  const pair = row.id;
  const [drug, disease] = [nodes[candidates.drug[pair]], nodes[candidates.disease[pair]]];
  const chains = chainsOf(pair);
  byId("pair").textContent = `${drug.name} for ${disease.name}`;
  byId("badges").replaceChildren(...badges(row));
  showFigures(row);
  showSentences(chains, candidates.paths[pair]);
  showShares(pair);
  showLinks(drug, disease, chains);
  showQuery(drug, disease, chains);
  byId("picture").hidden = !chains.length;
  byId("evidence").showModal();
  byId("evidence").scrollTop = 0;
  draw(chains);
}

function showFigures(row) {
  const at = (name) => candidates[name]?.[row.id];
  const figures = {
    Score: figure(row.score),
    "Rank for the drug": at("drug_rank") && whole(at("drug_rank")),
    "Rank for the disease": at("disease_rank") && whole(at("disease_rank")),
    "That rank in resamples": at("rank_low") && [...new Set([at("rank_low"), at("rank_high")])].map(whole).join(" to "),
    "Hit rate in rehearsal": candidates.hit_rate && percent(row.hitRate),
    "Excess over popularity": row.excess?.toFixed(1),
  };
  const given = Object.entries(figures).filter(([, value]) => value);
  byId("figures").replaceChildren(
    ...given.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
  );
}

function showSentences(chains, total) {
  const paths = chains.filter((chain) => !chain.similarity).length;
  const more = total > paths ? `Shown: ${paths} of ${whole(total)} paths. A path through a hub counts for less.` : "";
  byId("shown").textContent = chains.length ? more : data.noEvidence;
  byId("sentences").replaceChildren(
    ...chains.map((chain) => {
      const sources = chain.sources ? span(`Source: ${chain.sources}`, "quiet") : "";
      return element("li", {}, ...sentence(chain, "b"), ". ", sources);
    }),
  );
}

function showShares(pair) {
  const kinds = Object.entries(data.shares.hundredths);
  const parts = kinds.map(([kind, values]) => [kind, values[pair] / 100]).filter(([, value]) => value);
  const longest = Math.max(...parts.map(([, value]) => Math.abs(value)));
  byId("shares-note").textContent = data.shares.meaning;
  byId("shares").replaceChildren(
    ...parts.sort((a, b) => b[1] - a[1]).map(([kind, value]) => {
      const bar = element("div", { className: value < 0 ? "bar against" : "bar" });
      bar.style.width = `${(100 * Math.abs(value)) / longest}%`;
      const cells = [element("td", {}, value.toFixed(2)), element("td", {}, bar)];
      return element("tr", {}, element("th", { scope: "row" }, kind), ...cells);
    }),
  );
}

function showLinks(drug, disease, chains) {
  const link = (text, href) => element("a", { href, target: "_blank", rel: "noopener" }, text);
  const [drugName, diseaseName] = [drug, disease].map((node) => encodeURIComponent(node.name));
  const lines = [["Both together", [
    link("PubMed", `https://pubmed.ncbi.nlm.nih.gov/?term=(${drugName})+AND+(${diseaseName})`),
    link("ClinicalTrials.gov", `https://clinicaltrials.gov/search?intr=${drugName}&cond=${diseaseName}`),
  ]]];
  for (const node of new Set([drug, disease, ...chains.flatMap((chain) => chain.places.map((at) => nodes[at]))])) {
    const links = Object.entries(node.links).map(([site, end]) => link(site, data.sites[site] + end));
    if (links.length) lines.push([node.name, links]);
  }
  byId("links").replaceChildren(
    ...lines.flatMap(([name, links]) => [element("dt", {}, name), element("dd", {}, ...links)]),
  );
}

function showQuery(drug, disease, chains) {
  const filled = (template, ends) => fill(template, (key) => ends[key].literal).join("");
  const patterns = new Set(chains.map(({ shape, places }) => filled(shape.pattern, places.map((at) => nodes[at]))));
  byId("query").querySelector("pre").textContent = [
    ...[...patterns].map((pattern, number) => `MATCH path${number + 1} = ${pattern}`),
    `OPTIONAL MATCH pair = ${filled(data.pairPattern, [drug, disease])}`,
    "RETURN *",
  ].join("\n");
}

let picture;

function draw(chains) {
  picture?.destroy();
  // A phone has room for three chains side by side.
  if (narrow.matches) chains = chains.slice(0, 3);
  const places = [...new Set(chains.flatMap((chain) => chain.places))];
  const edges = new Map();
  for (const { places, shape } of chains) {
    shape.links.forEach((link, step) => {
      const [source, target] = [`${places[step]}`, `${places[step + 1]}`];
      const arrow = link.directed && (link.backward ? "backward" : "forward");
      const classes = [arrow, !link.is_edge && "likeness"].filter(Boolean);
      edges.set(`${source} ${target} ${link.label}`, { data: { source, target, label: link.label }, classes });
    });
  }
  const types = [...new Set(places.map((place) => nodes[place].type))];
  byId("legend").replaceChildren(
    ...types.map((type) => element("span", {}, element("i", { style: `background: ${colour(type)}` }), type)),
  );
  if (!chains.length) return;

  const width = narrow.matches ? 104 : 136;
  const shorten = (name) => (name.length > 48 ? `${name.slice(0, 47)}…` : name);
  const box = (place) => ({ id: `${place}`, label: shorten(nodes[place].name), colour: colour(nodes[place].type) });
  picture = cytoscape({
    container: byId("graph"),
    elements: { nodes: places.map((place) => ({ data: box(place) })), edges: [...edges.values()] },
    style: [
      { selector: "node", style: {
        shape: "round-rectangle", width, height: narrow.matches ? 54 : 44, "font-size": 12, color: "#1c2530",
        label: "data(label)", "text-wrap": "wrap", "text-max-width": width - 8, "text-valign": "center",
        "background-color": "data(colour)", "background-opacity": 0.3,
        "border-color": "data(colour)", "border-width": 1.5,
      } },
      { selector: "edge", style: {
        "curve-style": "bezier", width: 1.5, "line-color": "#8793a0", label: "data(label)",
        "source-arrow-color": "#8793a0", "target-arrow-color": "#8793a0", "font-size": 11, color: "#55616e",
        "text-wrap": "wrap", "text-max-width": 70,
        "text-background-color": "#f4f6f8", "text-background-opacity": 1, "text-background-padding": 2,
      } },
      { selector: ".forward", style: { "target-arrow-shape": "triangle" } },
      { selector: ".backward", style: { "source-arrow-shape": "triangle" } },
      { selector: ".likeness", style: { "line-style": "dashed" } },
    ],
    layout: {
      name: "dagre", rankDir: narrow.matches ? "TB" : "LR", nodeSep: 16, edgeSep: 30, rankSep: narrow.matches ? 60 : 115,
      useDagreEdgeControlPoints: true, automaticDagreEdgeStyle: true,
    },
    maxZoom: 1.1,
  });
  const size = picture.elements().boundingBox();
  byId("graph").style.height = `${32 + size.h * Math.min(1.1, byId("graph").clientWidth / size.w)}px`;
  picture.resize().fit(undefined, 12);
}

byId("evidence").addEventListener("click", (event) => {
  if (event.target === event.currentTarget) event.target.close();
});
