const search = document.getElementById("search");
const tables = [...document.querySelectorAll("#tables a")];

search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const table of tables) {
    table.hidden = !words.every(word => table.dataset.names.includes(word));
  }
});

search.addEventListener("keydown", event => {
  if (event.key === "Enter") {
    tables.find(table => !table.hidden)?.click();
  }
});
