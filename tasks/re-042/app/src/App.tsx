import { Header } from './components/Header';
import { Inspector } from './components/Inspector';
import { Library } from './components/Library';
import { Preview } from './components/Preview';
import { Timeline } from './components/Timeline';

export function App() {
  return (
    <div className="app">
      <Header />
      <main className="workspace">
        <Library />
        <Preview />
        <Inspector />
        <Timeline />
      </main>
    </div>
  );
}
