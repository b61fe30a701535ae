export function mount(button) {
  button.addEventListener("click", () => print());
}
