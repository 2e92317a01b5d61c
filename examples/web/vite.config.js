// Only for Vite 7 and earlier.
export default {
  // Its server would otherwise move lope.js away from the WebAssembly.
  optimizeDeps: { exclude: ["lope"] },
  // For `await` outside a function.
  build: { target: "es2022" },
};
